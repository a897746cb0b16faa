import { Dialog } from "../../components/Dialog.js";
import { Field } from "../../components/Field.js";
import { IconButton } from "../../components/IconButton.js";
import { html, useState } from "../../lib/preact.js";

const TYPES = [["number", "Number"], ["text", "Text"], ["date", "Date"], ["boolean", "Yes or no"]];
const USUAL = [{ name: "amount", type: "number" }, { name: "note", type: "text" }];

/** Starts a ledger, or renames `ledger` and gives it more columns. */
export function LedgerForm({ ledger, onSave, onClose }) {
  const [name, setName] = useState(ledger?.name ?? "");
  const [fields, setFields] = useState(ledger ? [] : USUAL);
  const had = ledger?.fields ?? [];

  const column = (field, n) => {
    const set = (values) => setFields(fields.with(n, { ...field, ...values }));
    const label = `Column ${had.length + n + 1}`;
    return html`
      <div class="notebook-column">
        <input dir="auto" required aria-label=${label} placeholder="Column name" value=${field.name} onInput=${(event) => set({ name: event.target.value })} />
        <select aria-label="${label} holds" value=${field.type} onChange=${(event) => set({ type: event.target.value })}>
          ${TYPES.map(([type, words]) => html`<option value=${type}>${words}</option>`)}
        </select>
        <${IconButton} icon="close" label="Remove ${label.toLowerCase()}" disabled=${!ledger && fields.length === 1} onClick=${() => setFields(fields.toSpliced(n, 1))} />
      </div>
    `;
  };
  return html`
    <${Dialog} title=${ledger ? "Edit ledger" : "New ledger"} action=${ledger ? "Save" : "Start"} onSubmit=${() => onSave(name, fields)} onClose=${onClose}>
      <${Field} label="Name"><input dir="auto" required value=${name} onInput=${(event) => setName(event.target.value)} /><//>
      <div class="stack" role="group" aria-label="Columns">
        <p class="hint">Every row has ${["a date", ...had.map((field) => field.name)].join(", ")}. Columns can be added later, but not renamed or removed.</p>
        ${fields.map(column)}
        <div><button type="button" class="small" onClick=${() => setFields([...fields, { name: "", type: "text" }])}>Add a column</button></div>
      </div>
    <//>
  `;
}
