import { html } from "../../lib/preact.js";

/** The frame of what is shown before the app. */
export function Door({ title, children }) {
  return html`
    <main class="door">
      <div class="door-panel">
        <img src="/ui/icon.svg" alt="" width="56" height="56" />
        <h1>${title}</h1>
        ${children}
      </div>
    </main>
  `;
}
