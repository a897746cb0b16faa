import { Dialog } from "../../components/Dialog.js";
import { IconButton } from "../../components/IconButton.js";
import { Loaded } from "../../components/Loaded.js";
import { Problem } from "../../components/Problem.js";
import { Section } from "../../components/Section.js";
import { Switch } from "../../components/Switch.js";
import { useAction } from "../../lib/action.js";
import { get, patch, path, remove } from "../../lib/http.js";
import { useLoad } from "../../lib/load.js";
import { html, useState } from "../../lib/preact.js";
import { visitor } from "../../lib/visitor.js";
import { ModeDialog } from "./ModeDialog.js";

export function Modes() {
  const modes = useLoad(() => get("/api/modes"));
  const [editing, setEditing] = useState(null);
  const [deleting, setDeleting] = useState(null);
  const [run, , error] = useAction();
  const everyTool = modes.data?.modes.find(({ id }) => id === "talk").tools;

  const row = (mode) => html`
    <li key=${mode.id}>
      <div class="grow self-mode">
        <p><strong>${mode.name}</strong> ${mode.built_in && html`<span class="tag">Built in</span>`}</p>
        <p dir="auto">${mode.guidance || "Just her, with no further guidance."}</p>
        <p class="hint">May use: ${mode.tools.length === everyTool.length ? "everything" : mode.tools.join(", ") || "nothing"}</p>
      </div>
      ${!mode.built_in &&
      html`
        <div class="row tight">
          <${IconButton} data-writes icon="rename" label="Edit ${mode.name}" onClick=${() => setEditing(mode)} />
          <${IconButton} data-writes icon="delete" label="Delete ${mode.name}" onClick=${() => setDeleting(mode)} />
        </div>
      `}
    </li>
  `;

  return html`
    <${Section}
      title="Modes"
      hint="A mode sets how she works in one chat. Choose it there."
      actions=${everyTool && html`<button data-writes class="small" onClick=${() => setEditing({ tools: everyTool })}>New mode</button>`}
    >
      <${Loaded} from=${modes}>
        ${(data) => html`
          <ul class="list">${data.modes.map(row)}</ul>
          <${Switch}
            disabled=${visitor.read_only}
            label="Watch for tilt"
            hint="In any mode, she pushes back when you seem heated and about to act on it."
            checked=${data.watch_tilt}
            onChange=${(on) => run(() => patch("/api/modes", { watch_tilt: on }).then(modes.reload))}
          />
        `}
      <//>
      ${error && html`<${Problem}>${error}<//>`}
    <//>
    ${editing && html`<${ModeDialog} mode=${editing} tools=${everyTool} onSaved=${modes.reload} onClose=${() => setEditing(null)} />`}
    ${deleting &&
    html`
      <${Dialog} title="Delete this mode?" action="Delete" danger onSubmit=${() => remove(path`/api/modes/${deleting.id}`).then(modes.reload)} onClose=${() => setDeleting(null)}>
        <p>Chats in “${deleting.name}” go back to Talk.</p>
      <//>
    `}
  `;
}
