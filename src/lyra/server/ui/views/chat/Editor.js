import { html, useLayoutEffect, useRef, useState } from "../../lib/preact.js";
import { loadEdit, saveEdit } from "./drafts.js";
import { cancels, sends } from "./keys.js";

export function Editor({ id, text, unrecorded, disabled, onSave, onCancel }) {
  const [value, setValue] = useState(loadEdit(id) || text);
  const box = useRef();
  useLayoutEffect(() => box.current.focus(), []);
  const ready = !disabled && !!value.trim();

  const onInput = ({ target }) => {
    setValue(target.value);
    saveEdit(id, target.value === text ? "" : target.value, { secret: unrecorded });
  };

  const onKeyDown = (event) => {
    if (cancels(event)) onCancel();
    if (!sends(event)) return;
    event.preventDefault();
    if (ready) onSave(value);
  };

  return html`
    <div class="message-editor">
      <textarea ref=${box} dir="auto" aria-label="New wording" value=${value} onInput=${onInput} onKeyDown=${onKeyDown} />
      <div class="row">
        <p class="hint grow">She answers again from here. ${unrecorded ? "What followed is dropped." : "The old version is kept."}</p>
        <div class="choices">
          <button onClick=${onCancel}>Cancel</button>
          <button class="primary" disabled=${!ready} onClick=${() => onSave(value)}>Save and send</button>
        </div>
      </div>
    </div>
  `;
}
