import { Icon } from "../../components/Icon.js";
import { IconButton } from "../../components/IconButton.js";
import { titleOf } from "../../lib/format.js";
import { html } from "../../lib/preact.js";
import { chatLink } from "../../lib/route.js";

/** A search result also has the `excerpt` that matched, and its `position`. */
export function SessionRow({ session, current, onRename, onSave, onDelete }) {
  const title = titleOf(session);
  return html`
    <li class=${current ? "current" : ""}>
      <a href=${chatLink(session.id, session.position)} title=${title} aria-current=${current ? "page" : null}>
        <span class="title" dir="auto">${title}</span>
        ${session.local_only && html`<${Icon} name="lock" /><span class="unseen">Local only</span>`}
        ${session.excerpt && html`<span class="excerpt" dir="auto">${session.excerpt}</span>`}
      </a>
      <span class="actions">
        <${IconButton} data-writes icon="rename" label="Rename ${title}" title="Rename" onClick=${() => onRename(session)} />
        <${IconButton} icon="download" label="Save ${title} to a file" title="Save to a file" onClick=${() => onSave(session)} />
        <${IconButton} data-writes icon="delete" label="Delete ${title}" title="Delete" onClick=${() => onDelete(session)} />
      </span>
    </li>
  `;
}
