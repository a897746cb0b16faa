import { useAction } from "../lib/action.js";
import { formatWhen } from "../lib/format.js";
import { nudges } from "../lib/nudges.js";
import { html } from "../lib/preact.js";
import { Problem } from "../components/Problem.js";

export function Nudge({ item }) {
  const [run, busy, error] = useAction();
  const button = (label, action, style) => html`
    <button class=${style} disabled=${busy} onClick=${() => run(() => nudges.answer(item.id, action))}>${label}</button>
  `;

  return html`
    <div class="nudge">
      <div class="words">
        <span class="who">${item.reminder_id ? "Reminder" : "Briefing"}</span>
        <time class="hint" datetime=${item.at}>${formatWhen(item.at)}</time>
        <p dir="auto">${item.text}</p>
      </div>
      <div data-writes class="choices">
        ${item.reminder_id && [button("Done", "done", "primary"), button("Snooze an hour", "snooze")]}
        ${button("Dismiss", "dismiss", "quiet")}
      </div>
      ${error && html`<${Problem}>${error}<//>`}
    </div>
  `;
}
