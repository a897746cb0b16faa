import { nudges } from "../lib/nudges.js";
import { html, useEffect } from "../lib/preact.js";
import { useStore } from "../lib/store.js";
import { Nudge } from "./Nudge.js";

export function Nudges() {
  useStore(nudges);
  const { items } = nudges;

  useEffect(() => void nudges.poll(), []);
  useEffect(() => {
    document.title = items.length ? `(${items.length}) Lyra` : "Lyra";
  }, [items]);

  return html`
    <section class="nudges" aria-label="Reminders" aria-live="polite">
      ${items.map((item) => html`<${Nudge} key=${item.id} item=${item} />`)}
    </section>
  `;
}
