import { Dialog } from "../../components/Dialog.js";
import { Loaded } from "../../components/Loaded.js";
import { useLoad } from "../../lib/load.js";
import { html } from "../../lib/preact.js";
import { getImport } from "./requests.js";

export function SkippedDialog({ id, onClose }) {
  return html`
    <${Dialog} title="What was skipped" wide onClose=${onClose}>
      <${Loaded} from=${useLoad(() => getImport(id))}>
        ${({ summary, log }) => html`
          <div>${summary.map((line) => html`<p>${line}</p>`)}</div>
          <ul class="list library-log" tabindex="0" aria-label="Skipped">
            ${log.map(({ what, reason }) => html`<li><span class="grow" dir="auto">${what}</span><span class="hint">${reason}</span></li>`)}
          </ul>
        `}
      <//>
    <//>
  `;
}
