import { Empty } from "../../components/Empty.js";
import { Icon } from "../../components/Icon.js";
import { Loaded } from "../../components/Loaded.js";
import { LocalTag } from "../../components/LocalTag.js";
import { Search } from "../../components/Search.js";
import { formatDay } from "../../lib/format.js";
import { get } from "../../lib/http.js";
import { useLoad, useSettled } from "../../lib/load.js";
import { renderMarkdown } from "../../lib/markdown.js";
import { html, useState } from "../../lib/preact.js";
import { link, route } from "../../lib/route.js";
import { draftOf } from "./drafts.js";
import { Pager, usePage } from "./Pager.js";

/** The start of a note without its Markdown, or the line that stands in for its title. */
function excerpt({ title, text }) {
  const lines = renderMarkdown(text).textContent.split("\n").map((line) => line.trim()).filter(Boolean);
  return lines.slice(lines[0] === title ? 1 : 0).join(" · ");
}

export function NoteList({ tag }) {
  const [words, setWords] = useState("");
  const q = useSettled(words.trim());
  const [page, setPage] = usePage(q, tag);
  const found = useLoad(() => get("/api/ui/notebook/notes", { q, tag, page }), [q, tag, page]);
  const tags = [...new Set([...(found.data?.tags ?? []), tag].filter(Boolean))];

  const filter = (name) => html`
    <button class="small" dir="auto" key=${name} aria-pressed=${String(name === tag)} onClick=${() => route.replace(link(["notes"], { tag: name === tag ? null : name }))}>#${name}</button>
  `;
  const card = (note) => html`
    <a class="card notebook-card" key=${note.id} href=${link(["notes", note.id])}>
      <h2 dir="auto">${note.title}</h2>
      <p dir="auto">${excerpt(note)}</p>
      <div class="row hint">
        ${draftOf(note.id) && html`<span class="tag amber">Unsaved edit</span>`}
        ${note.local_only && html`<${LocalTag} />`}
        ${note.tags.slice(0, 3).map((name) => html`<span dir="auto">#${name}</span>`)}
        <time>${formatDay(note.updated_at)}</time>
      </div>
    </a>
  `;
  return html`
    <div class="stack">
      <div class="row">
        <div class="grow"><${Search} label="Search notes" value=${words} onInput=${setWords} /></div>
        <a data-writes class="button primary" href=${link(["notes", "new"])}><${Icon} name="plus" />${draftOf("new") ? "Continue draft" : "New note"}</a>
      </div>
      ${tags.length > 0 && html`<div class="row notebook-tags" role="group" aria-label="Tags">${tags.map(filter)}</div>`}
      <${Loaded} from=${found}>
        ${({ notes, paging }) => {
          if (notes.length) return html`<div class="columns">${notes.map(card)}</div><${Pager} paging=${paging} onPage=${setPage} />`;
          if (q || tag) return html`<${Empty} icon="search" title="No note matches">Try fewer words, or another tag.<//>`;
          return html`<${Empty} icon="file" title="No notes yet">Write one here, or tell Lyra “note: the spare key is with Sam”. She brings notes up when they matter.<//>`;
        }}
      <//>
    </div>
  `;
}
