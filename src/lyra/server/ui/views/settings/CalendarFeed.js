import { Dialog } from "../../components/Dialog.js";
import { Loaded } from "../../components/Loaded.js";
import { Section } from "../../components/Section.js";
import { get, post } from "../../lib/http.js";
import { useLoad } from "../../lib/load.js";
import { html, useRef, useState } from "../../lib/preact.js";

export function CalendarFeed() {
  const loaded = useLoad(() => get("/api/agenda/feed"));
  const box = useRef();
  const [copied, setCopied] = useState(null);
  const [renewing, setRenewing] = useState(false);
  const copy = async (url) => {
    box.current.select(); // plain HTTP has no clipboard API, and leaves it ready to copy by hand
    await navigator.clipboard?.writeText(url).then(() => setCopied(url), () => {});
  };

  return html`
    <${Section} title="Reminders in your calendar app" hint="Subscribe to this address there. Whoever has it can read your dated reminders, except the local-only ones.">
      <${Loaded} from=${loaded}>
        ${({ url }) => html`
          <div class="row">
            <input class="grow" readonly aria-label="Feed address" value=${url} ref=${box} />
            <button onClick=${() => copy(url)}>${copied === url ? "Copied" : "Copy"}</button>
            <button onClick=${() => setRenewing(true)}>Renew</button>
          </div>
        `}
      <//>
      ${renewing &&
      html`
        <${Dialog} title="Renew the address?" action="Renew" danger onSubmit=${() => post("/api/agenda/feed/renew").then(loaded.reload)} onClose=${() => setRenewing(false)}>
          <p>The present one stops working, so each calendar app will need the new one.</p>
        <//>
      `}
    <//>
  `;
}
