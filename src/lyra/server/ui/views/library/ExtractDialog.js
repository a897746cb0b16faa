import { Dialog } from "../../components/Dialog.js";
import { Loaded } from "../../components/Loaded.js";
import { counted } from "../../lib/format.js";
import { useLoad } from "../../lib/load.js";
import { html } from "../../lib/preact.js";
import { extract } from "./requests.js";

export function ExtractDialog({ id, onClose }) {
  const estimate = useLoad(() => extract(id));
  const cost = ({ calls, backends }) =>
    `A model (${backends.join(", ")}) can read these chats for facts that Lyra’s own rules missed. ` +
    `That takes ${counted(calls, "request")}, made in the background.`;
  return html`
    <${Dialog} title="Find more facts" action="Start" disabled=${!estimate.data?.calls} onSubmit=${() => extract(id, true)} onClose=${onClose}>
      <${Loaded} from=${estimate}>${(data) => html`<p>${data.calls ? cost(data) : "Nothing is left to read."}</p>`}<//>
    <//>
  `;
}
