import { html } from "../lib/preact.js";

export function Problem({ onRetry, retryLabel = "Try again", children }) {
  return html`
    <div class="problem" role="alert">
      <span>${children}</span>
      ${onRetry && html`<button type="button" onClick=${onRetry}>${retryLabel}</button>`}
    </div>
  `;
}
