import { html } from "../lib/preact.js";
import { Problem } from "./Problem.js";

/** Shows what `useLoad` gave. Its child is a function of the data. */
export function Loaded({ from: { data, error, reload }, children }) {
  // Without an element around it, Preact may put late content after its siblings.
  return html`
    <div class="contents">
      ${error && html`<${Problem} onRetry=${reload}>${error}<//>`}
      ${data != null ? children(data) : !error && html`<p class="hint loading" role="status">Loading…</p>`}
    </div>
  `;
}
