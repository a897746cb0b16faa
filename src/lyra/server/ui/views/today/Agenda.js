import { getAgenda } from "../../lib/api.js";
import { formatDue } from "../../lib/format.js";
import { nudges } from "../../lib/nudges.js";
import { html, useEffect, useState } from "../../lib/preact.js";
import { useStore } from "../../lib/store.js";
import { AgendaRow } from "./AgendaRow.js";
import { Problem } from "../../components/Problem.js";

const ofReminder = ({ id, text, due, timed, topic }) => ({
  id,
  text,
  when: due ? formatDue(due, timed) : topic && `When ${topic} comes up`,
});

/** Only the next occurrence of a repeat can be acted on. */
const ofEntry = ({ reminder_id: id, text, start, timed }, index, entries) => ({
  id: entries.findIndex((entry) => entry.reminder_id === id) === index ? id : null,
  text,
  when: formatDue(start, timed),
});

export function Agenda() {
  const [days, setDays] = useState(null);
  const [error, setError] = useState(null);
  useStore(nudges);

  const load = async () => {
    try {
      setDays(await getAgenda());
      setError(null);
    } catch (failure) {
      setError(failure.message);
    }
  };
  useEffect(() => void load(), [nudges.items]);

  const section = (title, rows, { style, empty } = {}) =>
    (rows.length > 0 || empty) &&
    html`
      <section class=${style} aria-label=${title}>
        <h2 class="who">${title}</h2>
        ${rows.length === 0 && html`<p class="hint">${empty}</p>`}
        <ul>
          ${rows.map((row, index) => html`<${AgendaRow} key=${row.id ?? index} ...${row} onChange=${load} />`)}
        </ul>
      </section>
    `;

  return html`
    <div class="scroller">
      <div class="agenda">
        ${error && html`<${Problem} onRetry=${load}>${error}<//>`}
        ${days && [
          section("Overdue", days.overdue.map(ofReminder), { style: "overdue" }),
          section("This week", days.entries.map(ofEntry), { empty: "Nothing is planned. Mention something in a chat, and it appears here." }),
          section("No date", days.undated.map(ofReminder)),
          section("Someday", days.someday.map(ofReminder)),
        ]}
      </div>
    </div>
  `;
}
