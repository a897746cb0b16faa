import { Icon } from "../../components/Icon.js";
import { html } from "../../lib/preact.js";

export function LocalTag() {
  return html`<span class="tag"><${Icon} name="lock" />Local only</span>`;
}
