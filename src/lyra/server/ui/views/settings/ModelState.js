import { formatBytes } from "../../lib/format.js";
import { html } from "../../lib/preact.js";

/** A model's status in a line, with a bar during a download. */
export function ModelState({ status: { state, model, detail, done_bytes: done, total_bytes: total } }) {
  if (state === "loading" && total) {
    return html`
      <p class="hint">Downloading ${model}: ${formatBytes(done)} of ${formatBytes(total)}</p>
      <progress aria-label="Downloading ${model}" max=${total} value=${done} />
    `;
  }
  return html`<p class="hint ${state === "unavailable" ? "red" : ""}">${detail || model}</p>`;
}
