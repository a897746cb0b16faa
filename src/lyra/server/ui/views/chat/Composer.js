import { IconButton } from "../../components/IconButton.js";
import { Problem } from "../../components/Problem.js";
import { useAction } from "../../lib/action.js";
import { useDrop } from "../../lib/drop.js";
import { html, useLayoutEffect, useRef } from "../../lib/preact.js";
import { Attached } from "./Attached.js";
import { cancels, sends } from "./keys.js";
import { Privacy } from "./Privacy.js";
import { SwitchBar } from "./SwitchBar.js";

export function Composer({ conversation, inputRef }) {
  const { draft, phase, busy, error, retry, switches, attachments } = conversation;
  const picker = useRef();
  const [run, switching, switchError] = useAction();
  const attach = (files) => attachments.add([...files], switches);
  const dropping = useDrop(attach);

  useLayoutEffect(() => {
    const { style } = inputRef.current;
    style.height = "auto";
    style.height = `${inputRef.current.scrollHeight}px`;
  }, [draft]);

  // A message must not overtake the switch that was meant to cover it.
  const ready = conversation.canSend && !switching;

  const onKeyDown = (event) => {
    if (cancels(event)) conversation.stop();
    if (!sends(event)) return;
    event.preventDefault();
    if (!switching) conversation.send();
  };

  // Text copied from an office program comes with a picture of itself.
  const onPaste = (event) => {
    const { files, types } = event.clipboardData;
    if (!files.length || (types.includes("text/plain") && types.includes("text/html"))) return;
    event.preventDefault();
    attach(files);
  };

  const onPicked = ({ target }) => {
    attach(target.files);
    target.value = "";
    inputRef.current.focus();
  };

  const press = () => {
    if (busy) conversation.stop();
    else conversation.send();
    inputRef.current.focus();
  };

  return html`
    <div class="composer">
      ${error && phase === "idle" && html`<${Problem} onRetry=${retry}>Not sent. ${error}<//>`}
      ${switchError && html`<${Problem}>Not switched. ${switchError}<//>`}
      <${Privacy} switches=${switches} />
      <div class="field ${switches.offTheRecord ? "off" : ""} ${dropping ? "dropping" : ""}">
        <${Attached} attachments=${attachments} />
        <textarea
          ref=${inputRef}
          rows="1"
          dir="auto"
          aria-label="Message"
          placeholder=${dropping ? "Drop to attach" : switches.offTheRecord ? "Talk off the record" : "Talk to Lyra"}
          value=${draft}
          readOnly=${phase === "sending"}
          onInput=${(event) => conversation.setDraft(event.target.value)}
          onKeyDown=${onKeyDown}
          onPaste=${onPaste}
        />
        <div class="composer-bar">
          <input type="file" multiple hidden ref=${picker} onChange=${onPicked} />
          <${IconButton} icon="attach" label="Attach a file or an image" onClick=${() => picker.current.click()} />
          <${SwitchBar} switches=${switches} disabled=${phase !== "idle"} run=${run} />
          <${IconButton} icon=${busy ? "stop" : "send"} label=${busy ? "Stop" : "Send"} class=${busy ? "danger" : "primary"} disabled=${!busy && !ready} onClick=${press} />
        </div>
      </div>
      <p class="hint keys">Enter sends · Shift+Enter starts a new line · Esc stops a reply</p>
    </div>
  `;
}
