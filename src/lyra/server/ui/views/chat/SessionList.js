import { formatWhen, titleOf } from "../../lib/format.js";
import { html, useEffect, useState } from "../../lib/preact.js";
import { chatLink, route } from "../../lib/route.js";
import { useStore } from "../../lib/store.js";
import { Conversation } from "./conversation.js";
import { sessions } from "./sessions.js";
import { Dialog } from "../../components/Dialog.js";
import { IconButton } from "../../components/IconButton.js";
import { Problem } from "../../components/Problem.js";

export function SessionList() {
  useStore(sessions);
  useStore(route);
  useEffect(() => void sessions.refresh(), []);
  const currentId = route.view === "chat" ? route.parts[0] : null;
  const onDelete = async (id) => {
    Conversation.stop(id);
    await sessions.remove(id);
    if (id === currentId) route.replace(chatLink(null));
  };
  const [renaming, setRenaming] = useState(null);
  const [deleting, setDeleting] = useState(null);

  const row = (session) => html`
    <li key=${session.id} class=${session.id === currentId ? "current" : ""}>
      <a href=${chatLink(session.id)} aria-current=${session.id === currentId ? "page" : null}>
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
