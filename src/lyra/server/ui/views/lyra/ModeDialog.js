import { Dialog } from "../../components/Dialog.js";
import { Field } from "../../components/Field.js";
import { patch, path, post } from "../../lib/http.js";
import { html } from "../../lib/preact.js";

/** A `mode` with no id is a new one. */
export function ModeDialog({ mode, tools, onSaved, onClose }) {
  const save = async (form) => {
    const given = { guidance: form.get("guidance"), tools: form.getAll("tool") };
    await (mode.id ? patch(path`/api/modes/${mode.id}`, given) : post("/api/modes", { name: form.get("name"), ...given }));
    await onSaved();
  };
  return html`
    <${Dialog} title=${mode.id ? `Edit “${mode.name}”` : "New mode"} action="Save" onSubmit=${save} onClose=${onClose}>
      ${!mode.id && html`<${Field} label="Name"><input name="name" required maxlength="30" autocomplete="off" placeholder="study" /><//>`}
      <${Field} label="Guidance" hint="Up to 1,000 characters.">
        <textarea name="guidance" dir="auto" rows="4" defaultValue=${mode.guidance ?? ""} placeholder="Quiz me, and give hints before answers." />
      <//>
      <fieldset class="self-tools">
        <legend class="hint">She may use</legend>
        ${tools.map((tool) => html`<label><input type="checkbox" name="tool" value=${tool} defaultChecked=${mode.tools.includes(tool)} />${tool}</label>`)}
      </fieldset>
    <//>
  `;
}
