import { Dialog } from "../../components/Dialog.js";
import { Empty } from "../../components/Empty.js";
import { Section } from "../../components/Section.js";
import { html, useState } from "../../lib/preact.js";
import { visitor } from "../../lib/visitor.js";
import { clearSomeday } from "./requests.js";
import { Rows } from "./Rows.js";

export function Someday({ plan, desk }) {
  const [ticked, setTicked] = useState(new Set());
  const [clearing, setClearing] = useState(false);
  const items = plan.reminders.filter(({ someday, due }) => someday && !due);
  if (!items.length) return html`<${Empty} icon="moon" title="Nothing is put off">Snooze a task to Someday, and it waits here without nudging you. So does anything undated that you let pass a few times.<//>`;

  const chosen = items.map(({ id }) => id).filter((id) => ticked.has(id));
  const all = chosen.length === items.length;
  const tick = (id, on) => setTicked(new Set(on ? [...chosen, id] : chosen.filter((other) => other !== id)));
  const clear = () => clearSomeday(chosen).then(({ cleared }) => desk.changed(`Cleared ${cleared} from Someday`));
  const actions = html`
    <button data-writes class="small quiet" onClick=${() => setTicked(new Set(all ? [] : items.map(({ id }) => id)))}>Select ${all ? "none" : "all"}</button>
    <button data-writes class="small" disabled=${!chosen.length} onClick=${() => setClearing(true)}>Clear ${chosen.length || ""}</button>
  `;
  const row = (item) => html`
    <li key=${item.id}>
      <label class="grow today-pick"><input disabled=${visitor.read_only} type="checkbox" checked=${ticked.has(item.id)} onChange=${({ target }) => tick(item.id, target.checked)} /><span dir="auto">${item.text}</span></label>
      <button data-writes class="small quiet" aria-label="Plan: ${item.text}" onClick=${() => desk.edit(item)}>Plan</button>
    </li>
  `;

  return html`
    <${Section} title="Someday" hint="Lyra does not nudge you about these. Give one a day, or let it go." actions=${actions}>
      <${Rows} items=${items}>${row}<//>
      ${clearing &&
      html`
        <${Dialog} title="Clear ${chosen.length} from Someday?" action="Clear" danger onSubmit=${clear} onClose=${() => setClearing(false)}>
          <p>They move to Closed, where you can reopen them.</p>
        <//>
      `}
    <//>
  `;
}
