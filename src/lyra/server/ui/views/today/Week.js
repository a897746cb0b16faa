import { IconButton } from "../../components/IconButton.js";
import { Section } from "../../components/Section.js";
import { formatDue, formatHour } from "../../lib/format.js";
import { html } from "../../lib/preact.js";
import { link, route } from "../../lib/route.js";
import { visitor } from "../../lib/visitor.js";
import { addDays } from "./days.js";

const span = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeZone: "UTC" });

export function Week({ plan: { now, first, entries, reminders, overdue }, week, desk }) {
  const days = Array.from({ length: 7 }, (_, count) => addDays(first, count));
  const byId = new Map(reminders.map((reminder) => [reminder.id, reminder]));
  const go = (ahead) => () => route.go(link(["today", "week"], { ahead: ahead || null }));
  const actions = html`
    ${week !== 0 && html`<button class="small" onClick=${go(0)}>This week</button>`}
    <${IconButton} icon="back" label="Week before" onClick=${go(week - 1)} />
    <${IconButton} icon="forward" label="Week after" onClick=${go(week + 1)} />
  `;
  const entry = ({ text, start, timed, reminder_id: id }) => {
    const words = html`${timed && html`<time class="hint" datetime=${start}>${formatHour(start)}</time>`}<span dir="auto">${text}</span>`;
    return byId.has(id)
      ? html`<li><button disabled=${visitor.read_only} class="today-entry" onClick=${() => desk.edit(byId.get(id))}>${words}</button></li>`
      : html`<li class="today-entry event">${words}<span class="hint">Calendar</span></li>`;
  };

  return html`
    <${Section} title=${span.formatRange(new Date(first), new Date(days[6]))} actions=${actions}>
      <div class="today-week">
        ${days.map((day) => html`
          <div role="group" aria-label=${formatDue(day)} aria-current=${now.startsWith(day) ? "date" : null}>
            <h3>${formatDue(day)}</h3>
            <ul>${entries.filter(({ start }) => start.startsWith(day)).map(entry)}</ul>
          </div>
        `)}
      </div>
      ${entries.length === 0 && html`<p class="hint">Nothing is planned in these days. Add something above, or <a href=${link(["settings", "notifications"])}>connect your calendar</a>.</p>`}
      ${overdue.length > 0 && html`<p class="hint"><a class="amber" href=${link(["today"])}>${overdue.length} overdue</a>, not shown here.</p>`}
    <//>
  `;
}
