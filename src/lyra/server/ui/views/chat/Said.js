import { IconButton } from "../../components/IconButton.js";
import { formatWhen, speaker } from "../../lib/format.js";
import { html, useRef, useState } from "../../lib/preact.js";
import { loadEdit, saveEdit } from "./drafts.js";
import { Editor } from "./Editor.js";
import { Receipt } from "./Receipt.js";
import { Versions } from "./Versions.js";

/** A message that is not hers. `onEdit` and `onChoose` are null while they cannot be done. */
export function Said({ message, unanswered, linked, onEdit, onChoose, onUndone }) {
  const { id, content, at, images, receipts, unrecorded } = message;
  const [editing, setEditing] = useState(() => !!loadEdit(id));
  const pencil = useRef();
  const cancel = () => {
    saveEdit(id, "");
    setEditing(false);
    pencil.current?.focus();
  };
  const save = async (text) => {
    await onEdit?.(text);
    if (text === content) setEditing(false); // otherwise a new message takes this one's place
  };

  return html`
    <article class="message said ${linked ? "linked" : ""} ${unrecorded ? "unrecorded" : ""}">
      <header>
        <div class="message-tools">
          <${Versions} message=${message} onChoose=${onChoose} />
          ${onEdit && unanswered && html`<${IconButton} icon="refresh" label="Get a reply" onClick=${() => onEdit(content)} />`}
          ${onEdit && html`<${IconButton} icon="rename" label="Edit" buttonRef=${pencil} onClick=${() => setEditing(true)} />`}
        </div>
        <span class="who">${speaker(message)}</span>
        <time datetime=${at}>${formatWhen(at)}</time>
      </header>
      ${images?.length > 0 && html`<div class="message-images">${images.map((url) => html`<img src=${url} alt="Attached to this message" />`)}</div>`}
      ${editing
        ? html`<${Editor} id=${id} text=${content} unrecorded=${unrecorded} disabled=${!onEdit} onSave=${save} onCancel=${cancel} />`
        : html`<p class="plain" dir="auto">${content}</p>`}
      ${unanswered && receipts?.map((receipt) => html`<${Receipt} key=${receipt.id} receipt=${receipt} onUndone=${onUndone} />`)}
    </article>
  `;
}
