import { Dialog } from "../../components/Dialog.js";
import { Field } from "../../components/Field.js";
import { html, useState } from "../../lib/preact.js";
import { Choice } from "./Choice.js";
import { useForm } from "./hooks.js";
import { changed, today } from "./values.js";

const TRUTHS = [["", ""], ["true", "Yes"], ["false", "No"]];

/** Adds a row, or changes `row`. Numbers stay text here, so that they stay exact. */
export function RowForm({ ledger: { fields }, row, onSave, onClose }) {
  const was = Object.fromEntries(fields.map(({ name }) => [name, row && Object.hasOwn(row.values, name) ? String(row.values[name]) : ""]));
  const { values, set, bind } = useForm(was);
  const [date, setDate] = useState(row?.date ?? today());
  const save = () => onSave({ date, values: Object.fromEntries(Object.entries(changed(was, values)).map(([name, value]) => [name, value.trim() || null])) });

  const control = ({ name, type }) => {
    if (type === "boolean") return html`<${Choice} label=${name} options=${TRUTHS} value=${values[name]} onPick=${set(name)} />`;
    // An input would drop the line breaks of imported text.
    const Box = was[name].includes("\n") ? "textarea" : "input";
    return html`<${Field} label=${name}><${Box} dir="auto" type=${type === "date" ? "date" : undefined} autocomplete="off" ...${bind(name)} /><//>`;
  };
  return html`
    <${Dialog} title=${row ? "Edit row" : "Add row"} action="Save" onSubmit=${save} onClose=${onClose}>
      ${fields.map(control)}
      <${Field} label="Date"><input type="date" required max="9999-12-31" value=${date} onInput=${(event) => setDate(event.target.value)} /><//>
    <//>
  `;
}
