import { Dialog } from "../../components/Dialog.js";
import { Field } from "../../components/Field.js";
import { Problem } from "../../components/Problem.js";
import { useAction } from "../../lib/action.js";
import { zone } from "../../lib/http.js";
import { useLoad } from "../../lib/load.js";
import { html, useState } from "../../lib/preact.js";
import { chatLink } from "../../lib/route.js";
import { wallClock } from "./days.js";
import { change, erase, getSource, saveEvent } from "./requests.js";

const KINDS = { task: "Task", appointment: "Appointment", deadline: "Deadline", birthday: "Birthday" };
const REPEATS = { "": "Never", "FREQ=DAILY": "Every day", "FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR": "Every weekday", "FREQ=WEEKLY": "Every week", "FREQ=MONTHLY": "Every month", "FREQ=YEARLY": "Every year" };

export function ReminderDialog({ reminder, desk, onClose }) {
  const { id, quote } = reminder;
  const [day, time] = wallClock(reminder);
  const before = { text: reminder.text, kind: reminder.kind, rrule: reminder.rrule ?? "", day, time };
  const [form, setForm] = useState(before);
  const [deleting, setDeleting] = useState(false);
  const [run, , error] = useAction();
  const { data: source } = useLoad(() => getSource(id), [id]);
  const bound = (name) => ({ value: form[name], onInput: ({ target }) => setForm((old) => ({ ...old, [name]: target.value })) });
  const options = (choices) => Object.entries(choices).map(([value, label]) => html`<option value=${value}>${label}</option>`);
  const repeats = Object.hasOwn(REPEATS, before.rrule) ? REPEATS : { ...REPEATS, [before.rrule]: `As set: ${reminder.repeat}` };

  const save = async () => {
    if (!form.day && (form.time || form.rrule)) throw new Error("A time or a repeat needs a day.");
    // Sending the time again would restart a repeat and end a snooze.
    const moved = ["day", "time", "rrule"].some((name) => form[name] !== before[name]);
    const timing = { due: [form.day, form.time].filter(Boolean).join("T") || null, rrule: form.rrule || null, tz: zone() };
    await change(id, { text: form.text, kind: form.kind, ...(moved && timing) });
    await desk.changed(`Saved: ${form.text}`);
  };

  if (deleting)
    return html`
      <${Dialog} key="delete" title="Delete this reminder?" action="Delete" danger onSubmit=${() => erase(id).then(() => desk.changed(`Deleted: ${reminder.text}`))} onClose=${onClose}>
        <p dir="auto">${reminder.text}</p>
      <//>
    `;
  return html`
    <${Dialog} key="edit" title="Edit reminder" action="Save" onSubmit=${save} onClose=${onClose}>
      <${Field} label="What"><input dir="auto" required maxlength="500" ...${bound("text")} /><//>
      <div class="today-choices">
        <${Field} label="Day"><input type="date" ...${bound("day")} /><//>
        <${Field} label="Time"><input type="time" ...${bound("time")} /><//>
        <${Field} label="Repeat"><select ...${bound("rrule")}>${options(repeats)}</select><//>
        <${Field} label="Kind"><select ...${bound("kind")}>${options(KINDS)}</select><//>
      </div>
      ${quote &&
      quote !== reminder.text &&
      html`
        <figure class="quotation">
          <blockquote dir="auto">${quote}</blockquote>
          <figcaption class="hint">Your words${source && html` · <a href=${chatLink(source.session_id, source.position)}>Open the chat</a>`}</figcaption>
        </figure>
      `}
      <div class="row">
        ${reminder.due && html`<button type="button" class="small" onClick=${() => run(() => saveEvent(id))}>Add to calendar</button>`}
        <button type="button" class="small red" onClick=${() => setDeleting(true)}>Delete…</button>
      </div>
      ${error && html`<${Problem}>${error}<//>`}
    <//>
  `;
}
