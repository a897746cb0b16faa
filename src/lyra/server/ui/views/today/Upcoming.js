import { Empty } from "../../components/Empty.js";
import { Icon } from "../../components/Icon.js";
import { Section } from "../../components/Section.js";
import { nudges } from "../../lib/nudges.js";
import { html } from "../../lib/preact.js";
import { Nudge } from "../../shell/Nudge.js";
import { BrowserAlerts } from "./BrowserAlerts.js";
import { addDays, wallClock, whenOf } from "./days.js";
import { ReminderRow } from "./ReminderRow.js";
import { Rows } from "./Rows.js";

/** Each reminder once, at its next time, among the week's calendar events. */
function grouped({ now, reminders, entries, overdue }) {
  const today = now.slice(0, 10);
  const late = new Set(overdue);
  const events = entries.filter((entry) => !entry.reminder_id).map((entry) => ({ ...entry, due: entry.start }));
  const groups = { Overdue: [], Today: [], "Next six days": [], Later: [], "No date": [] };
  const placed = [...reminders.filter((each) => each.due || !each.someday), ...events].map((item) => [wallClock(item).join(" "), item]);
  for (const [at, item] of placed.sort(([a], [b]) => (a > b) - (a < b))) {
    const coming = at < addDays(today, 1) ? "Today" : at < addDays(today, 7) ? "Next six days" : "Later";
    groups[late.has(item.id) ? "Overdue" : item.due ? coming : "No date"].push(item);
  }
  return Object.entries(groups).filter(([, items]) => items.length);
}

export function Upcoming({ plan, desk }) {
  const groups = grouped(plan);
  const row = (item) =>
    item.id
      ? html`<${ReminderRow} key=${item.id} reminder=${item} now=${plan.now} desk=${desk} />`
      : html`
          <li class="today-row">
            <span class="today-mark"><${Icon} name="calendar" /></span>
            <div class="today-words"><p dir="auto">${item.text}</p><p class="hint">${whenOf(item, plan.now)} · From your calendar</p></div>
          </li>
        `;

  return html`
    ${nudges.items.length > 0 &&
    html`<${Section} key="new" title="New in your inbox"><div class="today-new" aria-live="polite">${nudges.items.map((item) => html`<${Nudge} key=${item.id} item=${item} />`)}</div><//>`}
    ${groups.map(([title, items]) => html`<${Section} key=${title} title=${title} class=${title === "Overdue" ? "today-overdue" : ""}><${Rows} items=${items}>${row}<//><//>`)}
    ${groups.length === 0 && html`<${Empty} icon="calendar" title="Nothing is planned">Add something above, or just mention it in a chat. Lyra notices dates and brings them up in time.<//>`}
    <${BrowserAlerts} offer />
  `;
}
