import { Confirm } from "../../components/Confirm.js";
import { IconButton } from "../../components/IconButton.js";
import { Section } from "../../components/Section.js";
import { counted, formatDay } from "../../lib/format.js";
import { path, post, remove } from "../../lib/http.js";
import { html } from "../../lib/preact.js";
import { AddLine } from "./AddLine.js";
import { Reword } from "./Reword.js";
import { Said } from "./Said.js";

export function Decisions({ project, address, changes, open }) {
  const decide = (text, replaces) => changes.apply(post(`${address}/decisions`, { text, replaces }));
  const row = ({ id, text, quote, at, replaced_by, message_id }) => {
    const successor = project.decisions.find((other) => other.id === replaced_by);
    const replace = () => open(Reword, { title: "Change this decision", label: "New decision", hint: "The old one is kept as history.", text, onSave: (text) => decide(text, id) });
    const discard = () => open(Confirm, { title: "Delete this decision?", text, onSubmit: () => changes.apply(remove(address + path`/decisions/${id}`)) });
    return html`
      <li key=${id}>
        <div class="grow notebook-decision">
          <strong dir="auto">${text}</strong>
          ${message_id ? html`<${Said} text=${quote} at=${at} place=${project.places[message_id]} />` : html`<p class="hint">${formatDay(at)}</p>`}
          ${successor && html`<p class="hint" dir="auto">Replaced by: ${successor.text}</p>`}
        </div>
        <div class="row tight">
          ${!replaced_by && html`<${IconButton} data-writes icon="rename" label="Change decision: ${text}" onClick=${replace} />`}
          <${IconButton} data-writes icon="delete" label="Delete decision: ${text}" onClick=${discard} />
        </div>
      </li>
    `;
  };
  const earlier = project.decisions.filter((decision) => decision.replaced_by);
  return html`
    <${Section} title="Decisions">
      <ul class="list notebook-list">${project.decisions.filter((decision) => !decision.replaced_by).map(row)}</ul>
      <${AddLine} label="Record a decision" onAdd=${decide} />
      ${earlier.length > 0 && html`<details><summary class="hint">${counted(earlier.length, "earlier decision")}</summary><ul class="list notebook-list">${earlier.map(row)}</ul></details>`}
    <//>
  `;
}
