import { html } from "../lib/preact.js";

export function Section({ title, hint, actions, class: extra = "", children }) {
  return html`
    <section class="section ${extra}" aria-label=${title}>
      <header>
        <h2 class="eyebrow">${title}</h2>
        ${actions && html`<div class="row tight">${actions}</div>`}
      </header>
      ${hint && html`<p class="hint">${hint}</p>`} ${children}
    </section>
  `;
}
