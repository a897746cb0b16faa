import { Empty } from "../../components/Empty.js";
import { Paged, usePages } from "../../components/Paged.js";
import { Problem } from "../../components/Problem.js";
import { Section } from "../../components/Section.js";
import { useAction } from "../../lib/action.js";
import { html } from "../../lib/preact.js";
import { whenOf } from "./days.js";
import { change, listReminders } from "./requests.js";

export function Closed({ plan, desk }) {
  const done = usePages((cursor) => listReminders("done", cursor), "reminders", [], plan);
  const cleared = usePages((cursor) => listReminders("cancelled", cursor), "reminders", [], plan);
  const [run, busy, error] = useAction();
  const reopen = ({ id, text }) => change(id, { status: "open" }).then(() => desk.changed(`Reopened: ${text}`));
  const row = (item) => html`
    <li key=${item.id}>
      <div class="today-words"><p dir="auto">${item.text}</p>${item.due && html`<p class="hint">${whenOf(item, plan.now)}</p>`}</div>
      <button data-writes class="small quiet" aria-label="Reopen: ${item.text}" disabled=${busy} onClick=${() => run(() => reopen(item))}>Reopen</button>
    </li>
  `;
  const list = (title, from, empty) => html`<${Section} title=${title}><${Paged} from=${from} empty=${empty}>${row}<//><//>`;
  return html`
    ${error && html`<${Problem}>${error}<//>`}
    ${list("Done", done, html`<${Empty} icon="check" title="Nothing is done yet">Tick a reminder off, and it is kept here in case you need it back.<//>`)}
    ${list("Cleared", cleared, html`<p class="hint">What you cancel, or clear from Someday, is kept here.</p>`)}
  `;
}
