import { html } from "../../lib/preact.js";
import { link, route } from "../../lib/route.js";
import { visitor } from "../../lib/visitor.js";
import { Note } from "./Note.js";
import { Notebook } from "./Notebook.js";
import { NoteEditor } from "./NoteEditor.js";
import { NoteList } from "./NoteList.js";

export function Notes({ parts: [id], query }) {
  let view = html`<${NoteList} tag=${query.tag} />`;
  if (id && id !== "new") view = html`<${Note} key=${id} id=${id} />`;
  if (id === "new" && !visitor.read_only) view = html`<${NoteEditor} id="new" project=${query.project} onDone=${(saved) => route.replace(link(["notes", saved?.id]))} />`;
  return html`<${Notebook} tab="Notes">${view}<//>`;
}
