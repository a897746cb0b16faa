import { Icon } from "../../components/Icon.js";
import { Section } from "../../components/Section.js";
import { html, useState } from "../../lib/preact.js";
import { BuiltInDialog } from "./BuiltInDialog.js";
import { ModelState } from "./ModelState.js";
import { LOCKED } from "./words.js";

export function BuiltIn({ embedded }) {
  const [open, setOpen] = useState(false);
  const off = embedded.model.toLowerCase() === "none";

  return html`
    <${Section} title="Built-in model" hint="Lyra can download a model and run it herself, on this machine.">
      <div class="card row">
        <div class="grow">
          <strong>${off ? "Turned off" : embedded.status?.model || embedded.model || embedded.suited}</strong>
          ${embedded.status ? html`<${ModelState} status=${embedded.status} />` : !off && html`<p class="hint">It has no role, so it is not running.</p>`}
          ${embedded.locked && html`<p class="hint">${LOCKED}</p>`}
        </div>
        ${embedded.locked
          ? html`<span class="tag"><${Icon} name="lock" />Locked</span>`
          : html`<button class="small" aria-label="Change the built-in model" onClick=${() => setOpen(true)}>Change</button>`}
      </div>
      ${open && html`<${BuiltInDialog} embedded=${embedded} onClose=${() => setOpen(false)} />`}
    <//>
  `;
}
