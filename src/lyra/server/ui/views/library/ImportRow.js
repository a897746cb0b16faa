import { Dialog } from "../../components/Dialog.js";
import { Icon } from "../../components/Icon.js";
import { IconButton } from "../../components/IconButton.js";
import { LocalTag } from "../../components/LocalTag.js";
import { VoiceWarning } from "../../components/VoiceWarning.js";
import { formatBytes, formatDay } from "../../lib/format.js";
import { path } from "../../lib/http.js";
import { html, useState } from "../../lib/preact.js";
import { ExtractDialog } from "./ExtractDialog.js";
import { removeImport } from "./requests.js";
import { SkippedDialog } from "./SkippedDialog.js";

const LINES = 2;

export function ImportRow({ record, onRemoved }) {
  const { id, name, state, error, category, local_only, done_bytes, total_bytes, counts, summary, created_at } = record;
  const [dialog, setDialog] = useState(null);
  const close = () => setDialog(null);
  const running = state === "running";
  const more = summary.length > LINES || Object.keys(counts.skipped).length > 0;
  return html`
    <li class="library-import">
      <${Icon} name=${counts.imported.chats ? "chat" : "file"} />
      <div class="grow">
        <div class="row">
          <strong dir="auto">${name}</strong>
          ${category && html`<span class="tag">${category}</span>`}
          ${local_only && html`<${LocalTag} />`}
        </div>
        ${running && html`<progress aria-label=${`Importing ${name}`} value=${done_bytes} max=${total_bytes || 1} />`}
        <div role="status" aria-busy=${String(running)}>
          ${error && html`<p class="red">${error}</p>`}
          ${state === "interrupted" && html`<p class="amber">This stopped part of the way. Import it again to bring in the rest.</p>`}
          <p class="hint">${running && "Importing… "}${summary.slice(0, LINES).join(" ")}</p>
        </div>
        <div class="row hint">
          <span>${formatDay(created_at)}${total_bytes >= 1000 && ` · ${formatBytes(total_bytes)}`}</span>
          ${more && html`<button class="quiet small" onClick=${() => setDialog("skipped")}>What was skipped</button>`}
          ${state === "done" && counts.imported.messages > 0 && html`<button data-writes class="quiet small" onClick=${() => setDialog("extract")}>Find more facts</button>`}
        </div>
      </div>
      <${IconButton} data-writes icon="delete" label=${`Remove ${name}`} onClick=${() => setDialog("remove")} />
      ${dialog === "skipped" && html`<${SkippedDialog} id=${id} onClose=${close} />`}
      ${dialog === "extract" && html`<${ExtractDialog} id=${id} onClose=${close} />`}
      ${dialog === "remove" &&
      html`<${Dialog} title=${`Remove ${name}?`} action="Remove" danger onSubmit=${() => removeImport(id).then(onRemoved)} onClose=${close}>
        <p>Its chats and documents go, with the facts drawn from them and anything that you have said in those chats since. Your own file is not touched.</p>
        <${VoiceWarning} about=${path`imports/${id}`} />
      <//>`}
    </li>
  `;
}
