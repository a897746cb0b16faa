import { Icon } from "../../components/Icon.js";
import { get } from "../../lib/http.js";
import { useLoad } from "../../lib/load.js";
import { html } from "../../lib/preact.js";

const DEPTHS = [
  ["", "Auto depth"],
  ["fast", "Quick"],
  ["considered", "Considered"],
  ["deep", "Deep"],
];
const capital = (name) => name[0].toUpperCase() + name.slice(1);

/** `run` carries out a change that the server must hear of. */
export function SwitchBar({ switches, disabled, run }) {
  const { mode, depth, localOnly, offTheRecord, sealed, sealedLocal } = switches;
  const modes = useLoad(() => get("/api/modes"), [mode]).data?.modes.map(({ id, name }) => [id, capital(name)]) ?? [[mode, "Mode"]];

  const select = (label, hint, options, value, onPick) => html`
    <select aria-label=${label} title=${hint} class=${value === options[0][0] ? "" : "chosen"} value=${value} disabled=${disabled} onChange=${(event) => onPick(event.target.value)}>
      ${options.map(([id, name]) => html`<option key=${id} value=${id} selected=${id === value}>${name}</option>`)}
    </select>
  `;
  const toggle = (icon, label, hint, on, fixed, onClick) => html`
    <button class="quiet chat-toggle" role="switch" aria-label=${label} title=${hint} aria-checked=${String(on)} disabled=${disabled || fixed} onClick=${onClick}>
      <${Icon} name=${icon} /><span>${label}</span>
    </button>
  `;

  return html`
    ${select("Mode", "Mode: what this chat is for", modes, mode, (id) => run(() => switches.setMode(id)))}
    ${select("Depth", "Depth: how long she thinks first", DEPTHS, depth, (id) => switches.set({ depth: id }))}
    ${toggle("lock", "Local only", "Keep this chat from every cloud", localOnly, sealedLocal, () => run(() => switches.setLocalOnly(!localOnly)))}
    ${toggle("hidden", "Off the record", "Store nothing more of this chat", offTheRecord, sealed, () => switches.set({ offTheRecord: !offTheRecord }))}
  `;
}
