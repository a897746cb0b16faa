import { Dialog } from "../../components/Dialog.js";
import { Icon } from "../../components/Icon.js";
import { IconButton } from "../../components/IconButton.js";
import { Switch } from "../../components/Switch.js";
import { html } from "../../lib/preact.js";

export function Attached({ attachments }) {
  const { items, question } = attachments;
  const chip = (item) => html`
    <li>
      ${item.url ? html`<img src=${item.url} alt="" />` : html`<${Icon} name="file" />`}
      <div>
        <span class="clip" dir="auto">${item.name}</span>
        <span class="hint ${item.state === "failed" ? "red" : ""}" role="status">${item.note}</span>
      </div>
      <${IconButton} icon="close" label="${item.url ? "Remove" : "Dismiss"} ${item.name}" onClick=${() => attachments.remove(item)} />
    </li>
  `;

  return html`
    ${items.length > 0 && html`<ul class="chat-attachments" aria-label="Attachments">${items.map(chip)}</ul>`}
    ${question &&
    html`
      <${Dialog} title="Add to the library" action="Add" onSubmit=${(form) => question.answer(form.has("local"))} onClose=${() => question.answer(null)}>
        <p>Passages from the library can be shown to a cloud (${question.clouds.join(", ")}).</p>
        <${Switch} name="local" defaultChecked label="Keep it local only" hint="Then only a local model can use it in a reply." />
      <//>
    `}
  `;
}
