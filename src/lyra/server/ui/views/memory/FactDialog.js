import { Dialog } from "../../components/Dialog.js";
import { Field } from "../../components/Field.js";
import { Switch } from "../../components/Switch.js";
import { html, useState } from "../../lib/preact.js";
import { addFact, changeFact } from "./requests.js";

/** Edits `fact`, or adds one. */
export function FactDialog({ fact, onSaved, onClose }) {
  const [text, setText] = useState(fact?.text ?? "");
  const save = async (form) => onSaved(await (fact ? changeFact(fact.id, { text }) : addFact({ text, pinned: form.has("pinned") })));
  const hint = fact ? "The old wording stays in its history." : "In your own words, such as “My sister Ida lives in Oslo”.";
  return html`
    <${Dialog} title=${fact ? "Edit this fact" : "Add a fact"} action="Save" disabled=${!text.trim() || text === fact?.text} onSubmit=${save} onClose=${onClose}>
      <${Field} label="Fact" hint=${hint}>
        <textarea rows="3" dir="auto" maxlength="5000" value=${text} onInput=${(event) => setText(event.target.value)} />
      <//>
      ${!fact && html`<${Switch} name="pinned" label="Pin it" hint="She keeps it in mind in every chat." />`}
    <//>
  `;
}
