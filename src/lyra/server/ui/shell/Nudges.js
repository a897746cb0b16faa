import { nudges } from "../lib/nudges.js";
import { html } from "../lib/preact.js";
import { useStore } from "../lib/store.js";
import { Nudge } from "./Nudge.js";

export function Nudges() {
  useStore(nudges);
  return html`
    <section class="nudges" aria-label="Reminders" aria-live="polite">
      ${nudges.items.map((item) => html`<${Nudge} key=${item.id} item=${item} />`)}
    </section>
  `;
}
