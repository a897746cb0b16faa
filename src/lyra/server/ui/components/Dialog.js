import { html, useLayoutEffect, useRef, useState } from "../lib/preact.js";
import { Problem } from "./Problem.js";

/** A modal form. It stays open, and says why, if `onSubmit` fails. */
export function Dialog({ title, action, danger, onSubmit, onClose, children }) {
  const dialog = useRef();
  const [error, setError] = useState(null);
  const [busy, setBusy] = useState(false);

  useLayoutEffect(() => {
    dialog.current.showModal();
    dialog.current.querySelector("input")?.select();
  }, []);

  const submit = async (event) => {
    event.preventDefault();
    setBusy(true);
    try {
      await onSubmit(new FormData(event.target));
      dialog.current?.close();
    } catch (failure) {
      setError(failure.message);
      setBusy(false);
    }
  };

  return html`
    <dialog ref=${dialog} aria-labelledby="dialog-title" onClose=${onClose}>
      <form onSubmit=${submit}>
        <h2 id="dialog-title">${title}</h2>
        ${children} ${error && html`<${Problem}>${error}<//>`}
        <div class="choices">
          <button type="button" onClick=${() => dialog.current.close()}>Cancel</button>
          <button class=${danger ? "danger" : "primary"} disabled=${busy}>${action}</button>
        </div>
      </form>
    </dialog>
  `;
}
