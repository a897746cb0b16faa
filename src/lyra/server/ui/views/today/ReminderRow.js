import { IconButton } from "../../components/IconButton.js";
import { Problem } from "../../components/Problem.js";
import { useAction } from "../../lib/action.js";
import { html } from "../../lib/preact.js";
import { visitor } from "../../lib/visitor.js";
import { whenOf } from "./days.js";
import { complete, saveEvent } from "./requests.js";

export function ReminderRow({ reminder, now, desk }) {
  const { id, text, quote, kind, due, snoozed_until: snoozed } = reminder;
  const [run, busy, error] = useAction();
  const done = () => complete(id).then((receipt) => desk.changed(`${reminder.rrule ? "Done for this time" : "Done"}: ${text}`, receipt.id));
  const notes = [
    whenOf(reminder, now),
    kind !== "task" && kind,
    snoozed && `snoozed until ${whenOf({ due: snoozed, timed: true }, now)}`,
    reminder.local_only && "local only",
  ];

  return html`
    <li class="today-row">
      <${IconButton} icon="check" class="today-check" label="Done: ${text}" disabled=${busy || visitor.read_only} onClick=${() => run(done)} />
      <div class="today-words">
        <p dir="auto">${text}</p>
        <p class="hint">${notes.filter(Boolean).join(" · ")}</p>
        ${reminder.message_id && quote && html`<p class="today-quote hint clip" dir="auto">“${quote}”</p>`}
      </div>
      <div class="today-actions">
        <${IconButton} data-writes icon="clock" label="Snooze: ${text}" onClick=${() => desk.snooze(reminder)} />
        ${due && html`<${IconButton} icon="calendar" class="today-ics" label="Add to calendar: ${text}" onClick=${() => run(() => saveEvent(id))} />`}
        <${IconButton} data-writes icon="rename" label="Edit: ${text}" onClick=${() => desk.edit(reminder)} />
      </div>
      ${error && html`<${Problem}>${error}<//>`}
    </li>
  `;
}
