import { Icon } from "../../components/Icon.js";
import { Problem } from "../../components/Problem.js";
import { useAction } from "../../lib/action.js";
import { useLoad, useSettled } from "../../lib/load.js";
import { html, useState } from "../../lib/preact.js";
import { whenOf } from "./days.js";
import { addLine, readLine } from "./requests.js";

export function QuickAdd({ now, desk }) {
  const [text, setText] = useState("");
  const [run, busy, error] = useAction();
  const line = useSettled(text.trim());
  const { data, error: unread } = useLoad(async () => (line ? readLine(line) : null), [line]);
  const reading = text.trim() && !unread ? data : null;

  const add = async () => {
    const added = await addLine(text);
    setText((typed) => (typed === text ? "" : typed));
    await desk.changed(`Added: ${added.map((each) => `${each.text} (${whenOf(each, now)})`).join("; ")}`);
  };
  const submit = (event) => {
    event.preventDefault();
    run(add);
  };

  return html`
    <form data-writes class="today-add" onSubmit=${submit}>
      <input dir="auto" aria-label="New reminder" placeholder="Call Ada tomorrow at 4" maxlength="500" autocomplete="off" value=${text} onInput=${({ target }) => setText(target.value)} />
      <button class="primary" disabled=${busy || !text.trim()}>Add</button>
      <p class="today-reading hint" role="status">
        ${!reading && (unread ?? "Type what and when, in your own words.")}
        ${reading?.reminders.map((each) => html`<span dir="auto">${each.text}</span><span class="tag cyan"><${Icon} name="clock" />${whenOf(each, now)}</span>`)}
        ${reading?.clashes.length > 0 && html`<span class="amber">Clashes with ${reading.clashes.join(", ")}</span>`}
        ${reading?.problem && html`<span class="amber">${reading.problem.replace(", so nothing was set", "")}</span>`}
      </p>
      ${error && text.trim() && html`<${Problem}>${error}<//>`}
    </form>
  `;
}
