import { LocalTag } from "../../components/LocalTag.js";
import { html } from "../../lib/preact.js";

/** The top of one project, note or ledger. */
export function Heading({ title, localOnly, actions, children }) {
  return html`
    <div class="notebook-heading">
      <div class="row">
        <h2 class="grow" dir="auto">${title}</h2>
        <div class="row tight">${actions}</div>
      </div>
      <div class="row hint">${children}${localOnly && html`<${LocalTag} />`}</div>
    </div>
  `;
}
