import { Icon } from "../../components/Icon.js";
import { path, post } from "../../lib/http.js";
import { html, useState } from "../../lib/preact.js";
import { Problem } from "../../components/Problem.js";

/** Something that the turn changed. */
export function Receipt({ receipt, onUndone }) {
  const [undone, setUndone] = useState(!!receipt.undone);
  const [error, setError] = useState(null);

  const undo = () => {
    setError(null);
    post(path`/api/receipts/${receipt.id}/undo`).then(
      () => {
        setUndone((receipt.undone = true)); // the receipt outlives this view
        onUndone(receipt);
      },
      (failure) => setError(failure.message),
    );
  };

  return html`
    <p class="receipt ${undone ? "undone" : ""}">
      <${Icon} name=${undone ? "close" : "check"} />
      <span dir="auto">${receipt.text}</span>
      ${undone ? html`<small role="status">Undone</small>` : html`<button data-writes class="quiet" onClick=${undo}>Undo</button>`}
    </p>
    ${error && html`<${Problem} onRetry=${undo}>${error}<//>`}
  `;
}
