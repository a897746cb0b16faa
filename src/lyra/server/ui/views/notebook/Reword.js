import { Dialog } from "../../components/Dialog.js";
import { Field } from "../../components/Field.js";
import { html } from "../../lib/preact.js";
import { useForm } from "./hooks.js";

/** Asks for one line of text. */
export function Reword({ title, label, hint, text = "", onSave, onClose }) {
  const { values, bind } = useForm({ text });
  return html`
    <${Dialog} title=${title} action="Save" onSubmit=${() => onSave(values.text)} onClose=${onClose}>
      <${Field} label=${label} hint=${hint}><input dir="auto" required ...${bind("text")} /><//>
    <//>
  `;
}
