import { Dialog } from "../../components/Dialog.js";
import { IconButton } from "../../components/IconButton.js";
import { Loaded } from "../../components/Loaded.js";
import { formatWhen } from "../../lib/format.js";
import { get, path } from "../../lib/http.js";
import { useLoad } from "../../lib/load.js";
import { html, useState } from "../../lib/preact.js";
import { visitor } from "../../lib/visitor.js";

/** Steps through a note's versions, starting at the one before the latest. */
export function Revisions({ note, onRestore, onClose }) {
  const [number, setNumber] = useState(Math.max(note.revision - 1, 1));
  const found = useLoad(() => get(path`/api/notes/${note.id}/revisions`, { before: number + 1, limit: 1 }), [number]);
  const shown = found.data?.revisions[0];
  return html`
    <${Dialog} title="History" wide action=${!visitor.read_only && "Restore"} disabled=${number === note.revision || shown?.revision !== number} onSubmit=${() => onRestore(number)} onClose=${onClose}>
      <div class="row tight">
        <span class="grow hint" role="status">${shown && `Version ${shown.revision} of ${note.revision} · ${formatWhen(shown.at)}`}</span>
        <${IconButton} icon="back" label="Older version" disabled=${number === 1} onClick=${() => setNumber(number - 1)} />
        <${IconButton} icon="forward" label="Newer version" disabled=${number === note.revision} onClick=${() => setNumber(number + 1)} />
      </div>
      <${Loaded} from=${found}>
        ${() => shown && html`
          <h3 dir="auto">${shown.title} <span class="hint">${shown.tags.map((tag) => `#${tag}`).join(" ")}</span></h3>
          <pre class="notebook-source" dir="auto" tabindex="0">${shown.text}</pre>
        `}
      <//>
      <p data-writes class="hint">Restoring adds a version, so nothing is lost.</p>
    <//>
  `;
}
