import { Dialog } from "../../components/Dialog.js";
import { IconButton } from "../../components/IconButton.js";
import { LocalTag } from "../../components/LocalTag.js";
import { Problem } from "../../components/Problem.js";
import { useAction } from "../../lib/action.js";
import { counted, formatWhen } from "../../lib/format.js";
import { path, post, remove } from "../../lib/http.js";
import { html, useState } from "../../lib/preact.js";

export function CalendarRow({ calendar, onChange }) {
  const { id, name, host, events, skipped } = calendar;
  const [run, busy, error] = useAction();
  const [removing, setRemoving] = useState(false);
  const facts = [host ?? "From a file", counted(events, "event"), `read ${formatWhen(calendar.read_at)}`];
  facts.push(...Object.entries(skipped).map(([cause, count]) => `${count} skipped (${cause})`));

  return html`
    <li>
      <div class="grow"><p dir="auto">${name}</p><p class="hint">${facts.join(" · ")}</p></div>
      ${calendar.local_only && html`<${LocalTag} />`}
      <div class="row tight">
        ${host && html`<${IconButton} icon="refresh" label="Refresh ${name}" disabled=${busy} onClick=${() => run(() => post(path`/api/calendars/${id}/refresh`).then(onChange))} />`}
        <${IconButton} icon="delete" label="Remove ${name}" onClick=${() => setRemoving(true)} />
      </div>
      ${(error ?? calendar.error) && html`<${Problem}>${error ?? calendar.error}<//>`}
      ${removing &&
      html`
        <${Dialog} title="Remove this calendar?" action="Remove" danger onSubmit=${() => remove(path`/api/calendars/${id}`).then(onChange)} onClose=${() => setRemoving(false)}>
          <p>Lyra will stop showing the events of “${name}”. The calendar itself is not changed.</p>
        <//>
      `}
    </li>
  `;
}
