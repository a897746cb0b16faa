import { html } from "../../lib/preact.js";
import { formatSeconds } from "./words.js";

const SLOW_SECONDS = 5; // for two words; a real prompt is far longer

/** What a test of a backend found. */
export function Trial({ trial: { model, seconds, limits } }) {
  return html`
    <p class="hint settings-trial" role="status">
      <strong class="cyan">It works.</strong> ${model} began to answer in ${formatSeconds(seconds)}, and holds ${limits.context.toLocaleString()} tokens.
      ${limits.small && " It is a small model, so it only phrases replies."}
      ${seconds > SLOW_SECONDS && html` <span class="amber">That is slow. If it was only loading, a second test will be quicker.</span>`}
    </p>
  `;
}
