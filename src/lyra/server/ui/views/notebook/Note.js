import { Confirm } from "../../components/Confirm.js";
import { IconButton } from "../../components/IconButton.js";
import { Loaded } from "../../components/Loaded.js";
import { Markdown } from "../../components/Markdown.js";
import { VoiceWarning } from "../../components/VoiceWarning.js";
import { formatWhen } from "../../lib/format.js";
import { get, path, post, remove } from "../../lib/http.js";
import { useLoad } from "../../lib/load.js";
import { html, useState } from "../../lib/preact.js";
import { link, route } from "../../lib/route.js";
import { draftOf } from "./drafts.js";
import { Heading } from "./Heading.js";
import { useChanges, useDialog } from "./hooks.js";
import { LastChange } from "./LastChange.js";
import { NoteEditor } from "./NoteEditor.js";
import { Revisions } from "./Revisions.js";

/** Without a first line that is already shown as the title. */
function bodyOf({ title, text }) {
  const [first, ...rest] = text.split("\n");
  return first.replace(/^#+ /, "") === title ? rest.join("\n") : text;
}

export function Note({ id }) {
  const found = useLoad(() => get(path`/api/ui/notebook/notes/${id}`));
  const changes = useChanges(found.reload);
  const [dialog, open] = useDialog();
  const [editing, setEditing] = useState(() => draftOf(id) != null);
  const address = path`/api/notes/${id}`;

  const onDone = async (saved) => {
    if (saved && saved.id !== id) return route.go(link(["notes", saved.id]));
    await changes.apply(saved);
    setEditing(false);
  };
  // A draft needs nothing from the server, so it opens even if its note has been deleted.
  if (editing) return html`<${NoteEditor} id=${id} note=${found.data} onDone=${onDone} />`;

  const show = (note) => {
    const onRestore = (number) => changes.apply(post(`${address}/revisions/${number}/restore`));
    const discard = () => open(Confirm, {
      title: "Delete this note?",
      text: `“${note.title}” goes for good, with its history.`,
      children: html`<${VoiceWarning} about=${path`notes/${id}`} />`,
      onSubmit: () => remove(address).then(() => route.replace(link(["notes"]))),
    });
    const actions = html`
      <button data-writes onClick=${() => setEditing(true)}>Edit</button>
      <${IconButton} icon="clock" label="History" onClick=${() => open(Revisions, { note, onRestore })} />
      <${IconButton} data-writes icon="delete" label="Delete note" onClick=${discard} />
    `;
    return html`
      <${Heading} title=${note.title} localOnly=${note.local_only} actions=${actions}>
        <span>Changed ${formatWhen(note.updated_at)}</span>
        ${note.project_id && html`<a dir="auto" href=${link(["projects", note.project_id])}>${note.project_name}</a>`}
        ${note.tags.map((tag) => html`<a class="tag" dir="auto" href=${link(["notes"], { tag })}>#${tag}</a>`)}
      <//>
      <article><${Markdown} text=${bodyOf(note)} /></article>
    `;
  };
  return html`<${Loaded} from=${found}>${show}<//><${LastChange} of=${changes} />${dialog}`;
}
