import { IconButton } from "../../components/IconButton.js";
import { html, useEffect, useRef } from "../../lib/preact.js";
import { undo } from "./requests.js";

/** What the last change did. It stays until the next, so there is no hurry to undo it. */
export function Outcome({ outcome, desk, onClose }) {
  const back = useRef();
  useEffect(() => {
    if (document.activeElement === document.body) back.current?.focus(); // its row has gone
  }, [outcome]);
  const takeBack = () => undo(outcome.receiptId).then(() => desk.changed("Undone"), (failure) => desk.changed(failure.message, outcome.receiptId));

  return html`
    <div class="today-outcome" role="status">
      ${outcome &&
      html`
        <span dir="auto">${outcome.text}</span>
        ${outcome.receiptId && html`<button class="small" ref=${back} onClick=${takeBack}>Undo</button>`}
        <${IconButton} icon="close" label="Hide this" onClick=${onClose} />
      `}
    </div>
  `;
}
