import { Dialog } from "../../components/Dialog.js";
import { Field } from "../../components/Field.js";
import { Problem } from "../../components/Problem.js";
import { useAction } from "../../lib/action.js";
import { html } from "../../lib/preact.js";
import { change, snooze } from "./requests.js";

const CHOICES = [
  ["In 15 minutes", "in 15 minutes"],
  ["In an hour", "in 1 hour"],
  ["In 3 hours", "in 3 hours"],
  ["Tomorrow morning", "tomorrow at 9am"],
  ["In a week", "in 7 days at 9am"],
];

export function SnoozeDialog({ reminder: { id, text, kind, rrule }, desk, onClose }) {
  const [run, busy, error] = useAction();
  const moves = kind === "task" && !rrule;
  const until = (words) => snooze(id, words).then((receipt) => desk.changed(`${receipt.text}: ${text}`, receipt.id));
  const shelve = () => change(id, { someday: true }).then(() => desk.changed(`Moved to Someday: ${text}`));
  const choice = (label, work) => html`
    <button type="button" disabled=${busy} onClick=${({ target }) => run(() => work().then(() => target.closest("dialog")?.close()))}>${label}</button>
  `;

  return html`
    <${Dialog} title="Snooze" action="Snooze" onSubmit=${(form) => until(form.get("until"))} onClose=${onClose}>
      <div><p dir="auto">${text}</p><p class="hint">${moves ? "It moves to the time that you choose." : "It keeps its time. Only the nudge is put off."}</p></div>
      <div class="today-choices">${CHOICES.map(([label, words]) => choice(label, () => until(words)))}${moves && choice("Someday", shelve)}</div>
      <${Field} label="Or until"><input name="until" required maxlength="160" autocomplete="off" placeholder="Friday at 4" /><//>
      ${error && html`<${Problem}>${error}<//>`}
    <//>
  `;
}
