import { html } from "../lib/preact.js";
import { Icon } from "./Icon.js";

export function IconButton({ icon, label, buttonRef, class: extra = "", ...rest }) {
  return html`
    <button type="button" class="icon-button ${extra}" aria-label=${label} title=${label} ref=${buttonRef} ...${rest}>
      <${Icon} name=${icon} />
    </button>
  `;
}
