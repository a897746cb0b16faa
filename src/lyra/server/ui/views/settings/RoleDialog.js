import { Field } from "../../components/Field.js";
import { html, useState } from "../../lib/preact.js";
import { ChangeDialog } from "./ChangeDialog.js";
import { assignRoles } from "./requests.js";
import { backendName, BUILT_IN, ROLES } from "./words.js";

/** Gives `roles` a model, and others to try if it fails. */
export function RoleDialog({ roles, settings, onClose }) {
  const one = roles.length === 1 && ROLES[roles[0]];
  const [chain, setChain] = useState(one ? settings.roles[roles[0]].chosen : []);
  const options = settings.backends.map(({ name, cloud }) => [name, cloud ? `${name} (cloud)` : name]);
  if (settings.embedded.model.toLowerCase() !== "none") options.push([BUILT_IN, backendName(BUILT_IN)]);
  const more = chain[0] !== "NONE" && chain.length < options.length;

  const step = (name, at) => html`
    <${Field} key=${at} label=${at ? "If that fails" : "Model"} hint=${!at && !name && "Automatic is the first local backend. With none it is your only cloud, or else the built-in model."}>
      <select value=${name} onChange=${({ target }) => setChain([...chain.slice(0, at), target.value].filter(Boolean))}>
        <option value="">${at ? "No other" : "Automatic"}</option>
        ${options.filter(([other]) => !chain.slice(0, at).includes(other)).map(([other, words]) => html`<option value=${other}>${words}</option>`)}
        ${!at && one.optional && html`<option value="NONE">No model: simple rules only</option>`}
      </select>
    <//>
  `;

  return html`
    <${ChangeDialog} title=${one ? one.name : "One model for everything"} action="Save" values=${chain} save=${(consent) => assignRoles(roles, chain, consent)} onClose=${onClose}>
      ${one && html`<p class="hint">${one.does} It sees ${one.sees}.</p>`} ${(more || !chain.length ? [...chain, ""] : chain).map(step)}
    <//>
  `;
}
