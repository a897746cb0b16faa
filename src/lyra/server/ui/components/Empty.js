import { html } from "../lib/preact.js";
import { Icon } from "./Icon.js";

/** Stands where a list would, and says what to do next. */
export function Empty({ icon, title, action, children }) {
  return html`
    <div class="empty">
      <${Icon} name=${icon} />
      <strong>${title}</strong>
      <p>${children}</p>
      ${action}
    </div>
  `;
}
