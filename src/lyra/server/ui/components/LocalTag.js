import { html } from "../lib/preact.js";
import { Icon } from "./Icon.js";

export function LocalTag() {
  return html`<span class="tag"><${Icon} name="lock" />Local only</span>`;
}
