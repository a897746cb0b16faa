import { Empty } from "../../components/Empty.js";
import { Icon } from "../../components/Icon.js";
import { Loaded } from "../../components/Loaded.js";
import { Problem } from "../../components/Problem.js";
import { Section } from "../../components/Section.js";
import { html, useState } from "../../lib/preact.js";
import { BackendDialog } from "./BackendDialog.js";
import { BackendRow } from "./BackendRow.js";
import { BuiltIn } from "./BuiltIn.js";
import { useSettings } from "./requests.js";
import { Roles } from "./Roles.js";

export function Models() {
  const [adding, setAdding] = useState(false);
  const add = html`<button class="primary" onClick=${() => setAdding(true)}><${Icon} name="plus" />Add a backend</button>`;

  return html`
    <${Loaded} from=${useSettings()}>
      ${(settings) => html`
        ${settings.problem && html`<${Problem}>${settings.problem}<//>`}
        <${Section} title="Backends" actions=${settings.backends.length > 0 && add}>
          ${settings.backends.length
            ? html`<ul class="list">${settings.backends.map((backend) => html`<${BackendRow} key=${backend.name} backend=${backend} settings=${settings} />`)}</ul>`
            : html`<${Empty} icon="settings" title="No backends yet" action=${add}>A backend is a model on a server: Ollama, llama.cpp or LM Studio on a machine of yours, or a cloud for which you have a key.<//>`}
        <//>
        <${Roles} settings=${settings} />
        <${BuiltIn} embedded=${settings.embedded} />
        <p class="hint">Changes apply at once, and are kept in <code>${settings.file}</code>.</p>
        ${adding && html`<${BackendDialog} settings=${settings} onClose=${() => setAdding(false)} />`}
      `}
    <//>
  `;
}
