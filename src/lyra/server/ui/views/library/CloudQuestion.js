import { Dialog } from "../../components/Dialog.js";
import { html } from "../../lib/preact.js";
import { uploads } from "./uploads.js";

export function CloudQuestion({ files, clouds, onClose }) {
  const send = (form) => uploads.add(files, { local_only: form.get("local_only") });
  return html`
    <${Dialog} title="May a cloud see this?" action="Import" onSubmit=${send} onClose=${onClose}>
      <p>Lyra uses a cloud (${clouds.join(", ")}), which could be shown what is in ${files.length > 1 ? `these ${files.length} files` : files[0].name}.</p>
      <div class="stack" role="radiogroup" aria-label="Who may see it">
        <label class="radio">
          <input type="radio" name="local_only" value="true" defaultChecked />
          <span>Keep it local only<span class="hint">You can search it, and only local models can use it.</span></span>
        </label>
        <label class="radio">
          <input type="radio" name="local_only" value="false" />
          <span>Allow the cloud<span class="hint">Its text is sent there whenever Lyra needs it.</span></span>
        </label>
      </div>
    <//>
  `;
}
