import { Empty } from "../../components/Empty.js";
import { Paged, usePages } from "../../components/Paged.js";
import { Section } from "../../components/Section.js";
import { html } from "../../lib/preact.js";
import { whenOf } from "./days.js";
import { listInbox } from "./requests.js";

export function Inbox({ plan }) {
  const inbox = usePages(listInbox, "items", [], plan);
  const empty = html`<${Empty} icon="bell" title="Nothing yet">Set a reminder. When Lyra brings it up, her words are kept here.<//>`;
  const row = ({ id, text, at, read, reminder_id: reminder }) => html`
    <li key=${id}>
      <div class="grow">
        <p class="today-said" dir="auto">${text}</p>
        <p class="hint">${reminder ? "Reminder" : "Briefing"} · ${whenOf({ due: at, timed: true }, plan.now)}</p>
      </div>
      ${!read && html`<span class="tag amber">New</span>`}
    </li>
  `;
  return html`<${Section} title="What Lyra brought up"><${Paged} from=${inbox} empty=${empty}>${row}<//><//>`;
}
