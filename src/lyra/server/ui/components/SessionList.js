import { formatWhen, titleOf } from "../lib/format.js";
import { html, useState } from "../lib/preact.js";
import { chatLink } from "../lib/route.js";
import { sessions } from "../lib/sessions.js";
import { Dialog } from "./Dialog.js";
import { IconButton } from "./IconButton.js";
import { Problem } from "./Problem.js";

export function SessionList({ currentId, onNavigate, onDelete }) {
  const [renaming, setRenaming] = useState(null);
  const [deleting, setDeleting] = useState(null);

  const row = (session) => html`
    <li key=${session.id} class=${session.id === currentId ? "current" : ""}>
      <a href=${chatLink(session.id)} aria-current=${session.id === currentId ? "page" : null} onClick=${onNavigate}>
        <span class="title">${titleOf(session)}</span>
        <time datetime=${session.updated_at}>${formatWhen(session.updated_at, { brief: true })}</time>
      </a>
      <span class="actions">
        <${IconButton} icon="rename" label="Rename ${titleOf(session)}" onClick=${() => setRenaming(session)} />
        <${IconButton} icon="delete" label="Delete ${titleOf(session)}" onClick=${() => setDeleting(session)} />
      </span>
    </li>
  `;

  return html`
    <div class="sessions">
      <ul>${sessions.items.map(row)}</ul>
      ${sessions.loaded && !sessions.items.length && html`<p class="hint">Your chats are saved here as you talk.</p>`}
      ${sessions.error && html`<${Problem} onRetry=${() => sessions.refresh()}>${sessions.error}<//>`}
      ${sessions.cursor && html`<button class="quiet" onClick=${() => sessions.more()}>Show older chats</button>`}
    </div>
    ${renaming &&
    html`
      <${Dialog}
        title="Rename chat"
        action="Rename"
        onSubmit=${(form) => sessions.rename(renaming.id, form.get("title").trim())}
        onClose=${() => setRenaming(null)}
      >
        <label>
          Title
          <input name="title" defaultValue=${renaming.title ?? ""} required pattern=".*\\S.*" autocomplete="off" />
        </label>
      <//>
    `}
    ${deleting &&
    html`
      <${Dialog}
        title="Delete this chat?"
        action="Delete"
        danger
        onSubmit=${() => onDelete(deleting.id)}
        onClose=${() => setDeleting(null)}
      >
        <p>“${titleOf(deleting)}” and its messages will be deleted. This cannot be undone.</p>
      <//>
    `}
  `;
}
