import { Confirm } from "../../components/Confirm.js";
import { Field } from "../../components/Field.js";
import { Markdown } from "../../components/Markdown.js";
import { Problem } from "../../components/Problem.js";
import { Switch } from "../../components/Switch.js";
import { useAction } from "../../lib/action.js";
import { get, patch, path, post } from "../../lib/http.js";
import { useLoad } from "../../lib/load.js";
import { html, useLayoutEffect, useRef, useState } from "../../lib/preact.js";
import { Choice } from "./Choice.js";
import { Clash } from "./Clash.js";
import { draftOf, keepDraft } from "./drafts.js";
import { useDialog } from "./hooks.js";
import { changed, commaList } from "./values.js";

function begin(note, project) {
  const was = { title: note?.own_title ?? "", text: note?.text ?? "", tags: note?.tags.join(", ") ?? "", project: note?.project_id ?? project ?? "", local_only: note?.local_only ?? false };
  return { base: note?.revision, was, now: was };
}

const asBody = (values) => ({ ...values, ...("tags" in values && { tags: commaList(values.tags) }), ...(values.project === "" && { project: null }) });

/** `onDone` gets the saved note, or nothing if the edit was given up. */
export function NoteEditor({ id, note, project, onDone }) {
  const [draft, setDraft] = useState(() => draftOf(id) ?? begin(note, project));
  const [kept, setKept] = useState(true);
  const [preview, setPreview] = useState(false);
  const [clash, setClash] = useState(null);
  const [run, busy, error] = useAction();
  const [dialog, open] = useDialog();
  const projects = useLoad(() => get("/api/projects", { limit: 1000 }));
  const first = useRef();
  useLayoutEffect(() => first.current.focus(), []);

  const { base, was, now } = draft;
  const differs = (values) => Object.keys(changed(was, values)).length > 0;
  const set = (name) => (value) => {
    const next = { ...draft, now: { ...now, [name]: value } };
    setDraft(next);
    setKept(keepDraft(id, differs(next.now) ? next : null));
  };
  const bind = (name) => ({ dir: "auto", readOnly: busy, value: now[name], onInput: (event) => set(name)(event.target.value) });

  const finish = async (saved) => {
    keepDraft(id, null);
    await onDone(saved);
  };
  const saveNew = () => run(async () => finish(await post("/api/notes", asBody(now))));
  const saveOver = (revision) => run(async () => {
    try {
      await finish(await patch(path`/api/notes/${id}`, { base: revision, ...asBody(changed(was, now)) }));
    } catch (failure) {
      if (failure.body?.current) setClash({ theirs: failure.body.current });
      else if (failure.status === 404 && !(await exists(id))) setClash({});
      else throw failure;
    }
  });
  const submit = (event) => {
    event.preventDefault();
    if (!busy) base ? saveOver(base) : saveNew();
  };
  const onKeyDown = (event) => (event.ctrlKey || event.metaKey) && ["s", "Enter"].includes(event.key) && submit(event);
  const cancel = () => (differs(now) ? open(Confirm, { title: "Discard your changes?", text: "What you have not saved will be lost.", action: "Discard", onSubmit: () => finish() }) : finish());
  const options = [["", "None"], ...(projects.data?.projects ?? []).map(({ id, name }) => [id, name])];

  return html`
    <form class="stack notebook-editor" aria-label=${base ? "Edit note" : "New note"} onSubmit=${submit} onKeyDown=${onKeyDown}>
      <input class="notebook-title" aria-label="Title" placeholder="Title (or the first line)" ...${bind("title")} />
      <div class="row tight">
        <button type="button" class="small" aria-pressed=${String(!preview)} onClick=${() => setPreview(false)}>Write</button>
        <button type="button" class="small" aria-pressed=${String(preview)} onClick=${() => setPreview(true)}>Preview</button>
      </div>
      <textarea ref=${first} aria-label="Text" placeholder="Markdown works here." hidden=${preview} ...${bind("text")}></textarea>
      ${preview && html`<article class="card"><${Markdown} text=${now.text} /></article>`}
      <div class="notebook-fields">
        <${Field} label="Tags"><input placeholder="recipes, home" ...${bind("tags")} /><//>
        <${Choice} label="Project" options=${options} value=${now.project} onPick=${set("project")} />
      </div>
      ${projects.error && html`<${Problem} onRetry=${projects.reload}>${projects.error}<//>`}
      ${!base && html`<${Switch} label="Local only" hint="It never goes to a cloud model. This cannot be changed later." checked=${now.local_only} onChange=${set("local_only")} />`}
      ${clash && html`<${Clash} theirs=${clash.theirs} busy=${busy} onReplace=${() => saveOver(clash.theirs.revision)} onCopy=${saveNew} />`}
      ${error && html`<${Problem}>${error}<//>`}
      <div class="row">
        <span class="grow hint" role="status">${differs(now) && (kept ? "Not saved yet. Kept while this tab is open." : "Not saved, and this browser cannot keep a draft.")}</span>
        <button type="button" onClick=${cancel}>Cancel</button>
        <button class="primary" disabled=${busy}>Save</button>
      </div>
    </form>
    ${dialog}
  `;
}

const exists = (id) => get(path`/api/notes/${id}`).then(() => true, (failure) => failure.status !== 404);
