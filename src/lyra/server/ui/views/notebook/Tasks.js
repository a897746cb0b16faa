import { Confirm } from "../../components/Confirm.js";
import { IconButton } from "../../components/IconButton.js";
import { Section } from "../../components/Section.js";
import { patch, path, post, remove } from "../../lib/http.js";
import { html } from "../../lib/preact.js";
import { visitor } from "../../lib/visitor.js";
import { AddLine } from "./AddLine.js";
import { Reword } from "./Reword.js";

export function Tasks({ project, address, changes, open }) {
  const row = ({ id, text, status }) => {
    const its = address + path`/tasks/${id}`;
    const closed = status !== "open";
    const toggle = (event) => {
      event.preventDefault(); // the box shows what is stored, even if this fails
      changes.attempt(patch(its, { status: closed ? "open" : "done" }));
    };
    const edit = () => open(Reword, { title: "Edit task", label: "Task", text, onSave: (text) => changes.apply(patch(its, { text })) });
    const discard = () => open(Confirm, { title: "Delete this task?", text, onSubmit: () => changes.apply(remove(its)) });
    return html`
      <li key=${id}>
        <label class="grow notebook-task"><input disabled=${visitor.read_only} type="checkbox" checked=${closed} onClick=${toggle} /><span dir="auto">${text}</span></label>
        ${status === "cancelled" && html`<span class="tag">Cancelled</span>`}
        <div data-writes class="row tight">
          <${IconButton} icon="rename" label="Edit task: ${text}" onClick=${edit} />
          <${IconButton} icon="delete" label="Delete task: ${text}" onClick=${discard} />
        </div>
      </li>
    `;
  };
  const finished = project.tasks.filter((task) => task.status !== "open");
  return html`
    <${Section} title="Tasks">
      <ul class="list notebook-list">${project.tasks.filter((task) => task.status === "open").map(row)}</ul>
      <${AddLine} label="Add a task" onAdd=${(text) => changes.apply(post(`${address}/tasks`, { text }))} />
      ${finished.length > 0 && html`<details><summary class="hint">${finished.length} finished</summary><ul class="list notebook-list">${finished.map(row)}</ul></details>`}
    <//>
  `;
}
