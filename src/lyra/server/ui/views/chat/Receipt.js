import { undoReceipt } from "../../lib/api.js";
import { html, useState } from "../../lib/preact.js";
import { Problem } from "../../components/Problem.js";

/** Something that the turn changed. */
export function Receipt({ receipt }) {
  const [undone, setUndone] = useState(false);
  const [error, setError] = useState(null);

  const undo = () => {
    setError(null);
    undoReceipt(receipt.id).then(
      () => setUndone(true),
      (failure) => setError(failure.message),
    );
  };

  return html`
    <p class="receipt ${undone ? "undone" : ""}">
      <span dir="auto">${receipt.text}</span>
      ${undone ? html`<small role="status">Undone</small>` : html`<button class="quiet" onClick=${undo}>Undo</button>`}
    </p>
    ${error && html`<${Problem} onRetry=${undo}>${error}<//>`}
  `;
}
