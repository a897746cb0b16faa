import { Dialog } from "../../components/Dialog.js";
import { Field } from "../../components/Field.js";
import { Loaded } from "../../components/Loaded.js";
import { Section } from "../../components/Section.js";
import { get, patch } from "../../lib/http.js";
import { useLoad } from "../../lib/load.js";
import { html, useState } from "../../lib/preact.js";

const LINES = "One a line: up to 12, of 200 characters each.";
const PARTS = {
  anchor: { title: "Who she is", hint: "Address it to her: “You are Lyra…”. Up to 4,000 characters.", rows: 12 },
  values: { title: "What she values", hint: LINES, rows: 6 },
  preferences: { title: "What she likes", hint: LINES, rows: 6 },
};

export function Persona() {
  const self = useLoad(() => get("/api/self"));
  const [editing, setEditing] = useState(null);
  const [resetting, setResetting] = useState(false);
  const save = (changes) => patch("/api/self", changes).then(self.reload);

  const card = (who, part) => html`
    <div class="card stack">
      <div class="row">
        <h3 class="grow">${PARTS[part].title} ${who.edited.includes(part) && html`<span class="tag cyan">Edited</span>`}</h3>
        <button data-writes class="small" aria-label="Edit ${PARTS[part].title.toLowerCase()}" onClick=${() => setEditing(part)}>Edit</button>
      </div>
      ${part === "anchor"
        ? folded(who.anchor)
        : html`<ul class="self-lines">${who[part].map((line) => html`<li dir="auto">${line}</li>`)}</ul>`}
      ${!who[part].length && html`<p class="hint">Nothing. Edit to add a line.</p>`}
    </div>
  `;

  return html`
    <${Section}
      title="Persona"
      hint="These words open every conversation, also with a cloud model. Only you change them."
      actions=${self.data?.edited.length > 0 && html`<button data-writes class="small" onClick=${() => setResetting(true)}>Reset persona</button>`}
    >
      <${Loaded} from=${self}>${(who) => html`${card(who, "anchor")}<div class="self-pair">${card(who, "values")}${card(who, "preferences")}</div>`}<//>
    <//>
    ${editing &&
    html`
      <${Dialog}
        title=${PARTS[editing].title}
        action="Save"
        wide
        onSubmit=${(form) => save({ [editing]: editing === "anchor" ? form.get("text") : form.get("text").split("\n") })}
        onClose=${() => setEditing(null)}
      >
        <${Field} label="Your words" hint=${PARTS[editing].hint}>
          <textarea name="text" dir="auto" rows=${PARTS[editing].rows} required=${editing === "anchor"} defaultValue=${[self.data[editing]].flat().join("\n")} />
        <//>
      <//>
    `}
    ${resetting &&
    html`
      <${Dialog} title="Reset her persona?" action="Reset" danger onSubmit=${() => save({ anchor: null, values: null, preferences: null })} onClose=${() => setResetting(false)}>
        <p>Your edits will be lost, and her own words come back. What she remembers stays.</p>
      <//>
    `}
  `;
}

/** The first paragraph, with the others on demand. */
function folded(text) {
  const [first, ...rest] = text.split("\n\n");
  return html`
    <div class="stack">
      <p class="self-prose" dir="auto">${first}</p>
      ${rest.length > 0 &&
      html`<details class="self-more"><summary class="hint">The rest</summary><p class="self-prose" dir="auto">${rest.join("\n\n")}</p></details>`}
    </div>
  `;
}
