import { IconButton } from "../../components/IconButton.js";
import { Problem } from "../../components/Problem.js";
import { formatBytes } from "../../lib/format.js";
import { html } from "../../lib/preact.js";
import { uploads } from "./uploads.js";

export function UploadRow({ item }) {
  const { file, sent, request, error } = item;
  return html`
    <li>
      <div class="grow">
        <strong dir="auto">${file.name}</strong>
        ${request && html`<progress aria-label=${`Uploading ${file.name}`} value=${sent} max=${file.size || 1} />`}
        ${!error && html`<p class="hint">${request ? `Uploading, ${formatBytes(sent)} of ${formatBytes(file.size)}` : "Waiting"}</p>`}
      </div>
      <${IconButton} icon="close" label=${`${error ? "Dismiss" : "Cancel"} ${file.name}`} onClick=${() => uploads.drop(item)} />
      ${error && html`<${Problem} onRetry=${() => uploads.retry(item)}>${error}<//>`}
    </li>
  `;
}
