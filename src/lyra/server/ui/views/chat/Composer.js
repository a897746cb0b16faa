import { html, useLayoutEffect } from "../../lib/preact.js";
import { IconButton } from "../../components/IconButton.js";
import { Problem } from "../../components/Problem.js";

export function Composer({ conversation, inputRef }) {
  const { draft, phase, busy, error } = conversation;

  useLayoutEffect(() => {
    const { style } = inputRef.current;
    style.height = "auto";
    style.height = `${inputRef.current.scrollHeight}px`;
  }, [draft]);

  // Enter also confirms an input method's choice, and is a touch keyboard's only way to a new line.
  const onKeyDown = (event) => {
    if (event.key === "Escape") conversation.stop();
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    if (matchMedia("(pointer: coarse)").matches) return;
    event.preventDefault();
    conversation.send();
  };

  const press = () => {
    if (busy) conversation.stop();
    else conversation.send();
    inputRef.current.focus();
  };

  return html`
    <div class="composer">
      ${error && phase === "idle" && html`<${Problem} onRetry=${press}>Not sent. ${error}<//>`}
      <div class="field">
        <textarea
          ref=${inputRef}
          rows="1"
          dir="auto"
          aria-label="Message"
          placeholder="Talk to Lyra"
          value=${draft}
          readOnly=${phase === "sending"}
          onInput=${(event) => conversation.setDraft(event.target.value)}
          onKeyDown=${onKeyDown}
        />
        <${IconButton}
          icon=${busy ? "stop" : "send"}
          label=${busy ? "Stop" : "Send"}
          class=${busy ? "danger" : "primary"}
          disabled=${!busy && (phase !== "idle" || !draft.trim())}
          onClick=${press}
        />
      </div>
      <p class="hint keys">Enter sends · Shift+Enter starts a new line · Esc stops a reply</p>
    </div>
  `;
}
