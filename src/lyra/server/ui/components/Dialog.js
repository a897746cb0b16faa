import { html, useLayoutEffect, useRef, useState } from "../lib/preact.js";
import { Problem } from "./Problem.js";

/** A modal form. It stays open, and says why, if `onSubmit` fails. With no `action` it only shows. */
export function Dialog({ title, action, danger, wide, disabled, onSubmit, onClose, children }) {
  const dialog = useRef();
  const [error, setError] = useState(null);
  const [busy, setBusy] = useState(false);

  useLayoutEffect(() => {
    dialog.current.showModal();
    dialog.current.querySelector("input")?.select();
  }, []);

  const submit = async (event) => {
    event.preventDefault();
    event.stopPropagation();
    if (!action) return; // a second Enter must not put away what is shown only once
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
    <dialog ref=${dialog} class=${wide ? "wide" : ""} aria-label=${title} onClose=${onClose}>
      <form onSubmit=${submit}>
        <h2>${title}</h2>
        ${children}
        <div class="dialog-foot">
          ${error && html`<${Problem}>${error}<//>`}
          <div class="choices">
            <button type="button" onClick=${() => dialog.current.close()}>${action ? "Cancel" : "Close"}</button>
            ${action && html`<button class=${danger ? "danger" : "primary"} disabled=${busy || disabled}>${action}</button>`}
          </div>
        </div>
      </form>
    </dialog>
  `;
}
