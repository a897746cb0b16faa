import { html } from "../lib/preact.js";

export function Switch({ label, hint, onChange, ...rest }) {
  return html`
    <div class="switch">
      <label><input type="checkbox" role="switch" onChange=${(event) => onChange?.(event.target.checked)} ...${rest} />${label}</label>
      ${hint && html`<p class="hint">${hint}</p>`}
    </div>
  `;
}
