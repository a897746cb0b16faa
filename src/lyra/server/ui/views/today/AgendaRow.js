import { useAction } from "../../lib/action.js";
import { completeReminder, deleteReminder, snoozeReminder } from "../../lib/api.js";
import { html, useState } from "../../lib/preact.js";
import { Dialog } from "../../components/Dialog.js";
import { IconButton } from "../../components/IconButton.js";
import { Problem } from "../../components/Problem.js";

/** With no `id` it is only shown. */
export function AgendaRow({ id, text, when, onChange }) {
  const [run, busy, error] = useAction();
  const [deleting, setDeleting] = useState(false);
  const change = (request) => request(id).then(onChange);

  return html`
    <li>
      <div class="words"><span dir="auto">${text}</span><span class="hint">${when}</span></div>
      ${id &&
      html`
        <div class="choices">
          <button class="quiet" disabled=${busy} onClick=${() => run(() => change(completeReminder))}>Done</button>
          <button class="quiet" disabled=${busy} onClick=${() => run(() => change(snoozeReminder))}>Snooze</button>
          <${IconButton} icon="delete" label="Delete reminder" onClick=${() => setDeleting(true)} />
        </div>
      `}
      ${error && html`<${Problem}>${error}<//>`}
      ${deleting &&
      html`
        <${Dialog} title="Delete this reminder?" action="Delete" danger onSubmit=${() => change(deleteReminder)} onClose=${() => setDeleting(false)}>
          <p dir="auto">${text}</p>
        <//>
      `}
    </li>
  `;
}
