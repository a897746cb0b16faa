import { nudges } from "../lib/nudges.js";
import { html } from "../lib/preact.js";
import { link } from "../lib/route.js";
import { useStore } from "../lib/store.js";
import { Nudge } from "./Nudge.js";

/** Only the newest: a pile of cards would crowd out the view beneath. */
export function Nudges() {
  useStore(nudges);
  const [newest, ...others] = nudges.items;
  return html`
    <section class="nudges" aria-label="Reminders" aria-live="polite">
      ${newest && html`<${Nudge} key=${newest.id} item=${newest} />`}
      ${others.length > 0 && html`<a class="hint" href=${link(["today"])}>${others.length} more in Today</a>`}
    </section>
  `;
}
