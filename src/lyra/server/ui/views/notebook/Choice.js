import { Field } from "../../components/Field.js";
import { html } from "../../lib/preact.js";

/** A labelled select. `options` holds [value, words]. */
export function Choice({ label, options, onPick, ...rest }) {
  return html`
    <${Field} label=${label}>
      <select aria-label=${label} onChange=${(event) => onPick?.(event.target.value)} ...${rest}>
        ${options.map(([value, words]) => html`<option key=${value} value=${value}>${words}</option>`)}
      </select>
    <//>
  `;
}
