import { IconButton } from "../../components/IconButton.js";
import { Problem } from "../../components/Problem.js";
import { html } from "../../lib/preact.js";
import { useChanges } from "./hooks.js";

/** What `useChanges` last did, with a way to take it back. */
export function LastChange({ of: { receipt, error, undo, dismiss } }) {
  return html`
    <div class="notebook-change" aria-live="polite">
      ${error && html`<${Problem} onRetry=${dismiss} retryLabel="Dismiss">${error}<//>`}
      ${receipt && html`
        <div class="row tight card">
          <span class="grow clip" dir="auto" title=${receipt.text}>${receipt.text}</span>
          <button class="small" onClick=${undo}>Undo</button>
          <${IconButton} icon="close" label="Dismiss" onClick=${dismiss} />
        </div>
      `}
    </div>
  `;
}
