import { Dialog } from "../../components/Dialog.js";
import { Field } from "../../components/Field.js";
import { IconButton } from "../../components/IconButton.js";
import { Problem } from "../../components/Problem.js";
import { useAction } from "../../lib/action.js";
import { html, useState } from "../../lib/preact.js";
import { removePerson, tokenFor } from "./requests.js";

export function PersonRow({ name, onToken, onRemoved }) {
  const [run, busy, error] = useAction();
  const [typed, setTyped] = useState(null);

  return html`
    <li>
      <span class="grow"><bdi>${name}</bdi></span>
      <button class="small" aria-label="New token for ${name}" disabled=${busy} onClick=${() => run(async () => onToken(name, await tokenFor(name)))}>New token</button>
      <${IconButton} icon="delete" label="Remove ${name}" onClick=${() => setTyped("")} />
      ${error && html`<${Problem}>${error}<//>`}
      ${typed !== null &&
      html`
        <${Dialog} title="Remove ${name}?" action="Remove" danger disabled=${typed.trim() !== name} onSubmit=${() => removePerson(name).then(onRemoved)} onClose=${() => setTyped(null)}>
          <p>Their chats, memory, notes and reminders are deleted for good. Backups made before now still hold them.</p>
          <${Field} label="Type their name to confirm"><input dir="auto" autocomplete="off" autocapitalize="off" value=${typed} onInput=${({ target }) => setTyped(target.value)} /><//>
        <//>
      `}
    </li>
  `;
}
