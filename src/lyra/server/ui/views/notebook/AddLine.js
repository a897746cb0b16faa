import { Problem } from "../../components/Problem.js";
import { useAction } from "../../lib/action.js";
import { html, useState } from "../../lib/preact.js";

export function AddLine({ label, onAdd }) {
  const [text, setText] = useState("");
  const [run, busy, error] = useAction();
  const submit = (event) => {
    event.preventDefault();
    if (busy || !text.trim()) return;
    run(async () => {
      await onAdd(text);
      setText((now) => (now === text ? "" : now)); // the next one may be under way
    });
  };
  return html`
    <form data-writes class="row tight notebook-add" onSubmit=${submit}>
      <input dir="auto" aria-label=${label} placeholder=${label} value=${text} onInput=${(event) => setText(event.target.value)} />
      <button disabled=${busy || !text.trim()}>Add</button>
    </form>
    ${error && html`<${Problem}>${error}<//>`}
  `;
}
