import { Icon } from "../../components/Icon.js";
import { LocalTag } from "../../components/LocalTag.js";
import { html } from "../../lib/preact.js";

export function FactTags({ fact }) {
  return html`
    ${fact.strength > 1 && html`<span>Said ${fact.strength} times</span>`}
    ${fact.critical && html`<span class="tag pink">Health and safety</span>`}
    ${fact.true_until && html`<span class="tag amber">Outdated</span>`}
    ${fact.as_of && html`<span class="tag amber">Imported, as of ${fact.as_of}</span>`}
    ${fact.muted && html`<span class="tag"><${Icon} name="hidden" />Not brought up</span>`}
    ${fact.local_only && html`<${LocalTag} />`}
  `;
}
