import { Dialog } from "../../components/Dialog.js";
import { Loaded } from "../../components/Loaded.js";
import { useLoad } from "../../lib/load.js";
import { html } from "../../lib/preact.js";
import { Choice } from "./Choice.js";

export function LinkDialog({ noun, load, onPick, onClose }) {
  const found = useLoad(load);
  return html`
    <${Dialog} title="Link a ${noun}" action="Link" disabled=${!found.data?.length} onSubmit=${(form) => onPick(form.get("id"))} onClose=${onClose}>
      <${Loaded} from=${found}>
        ${(options) => (options.length ? html`<${Choice} label="Which ${noun}" name="id" options=${options} />` : html`<p class="hint">There is no ${noun} to link yet.</p>`)}
      <//>
    <//>
  `;
}
