import { html } from "../lib/preact.js";
import { Icon } from "./Icon.js";

export function Search({ label, value, onInput }) {
  return html`
    <div class="search">
      <${Icon} name="search" />
      <input type="search" dir="auto" aria-label=${label} placeholder=${label} value=${value} onInput=${(event) => onInput(event.target.value)} />
    </div>
  `;
}
