import { Copyable } from "../../components/Copyable.js";
import { Dialog } from "../../components/Dialog.js";
import { Loaded } from "../../components/Loaded.js";
import { Section } from "../../components/Section.js";
import { get, post } from "../../lib/http.js";
import { useLoad } from "../../lib/load.js";
import { html, useState } from "../../lib/preact.js";

export function CalendarFeed() {
  const loaded = useLoad(() => get("/api/agenda/feed"));
  const [renewing, setRenewing] = useState(false);

  return html`
    <${Section} title="Reminders in your calendar app" hint="Subscribe to this address there. Whoever has it can read your dated reminders, except the local-only ones.">
      <${Loaded} from=${loaded}>
        ${({ url }) => html`
          <${Copyable} label="Feed address" value=${url}>
            <button onClick=${() => setRenewing(true)}>Renew</button>
          <//>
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
