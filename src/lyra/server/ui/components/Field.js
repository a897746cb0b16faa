import { html } from "../lib/preact.js";

/** A control with its label. */
export function Field({ label, hint, children }) {
  return html`
    <div class="form-field">
      <label><span>${label}</span>${children}</label>
      ${hint && html`<p class="hint">${hint}</p>`}
    </div>
  `;
}
