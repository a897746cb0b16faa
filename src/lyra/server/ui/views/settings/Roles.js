import { Icon } from "../../components/Icon.js";
import { IconButton } from "../../components/IconButton.js";
import { Section } from "../../components/Section.js";
import { html, useState } from "../../lib/preact.js";
import { RoleDialog } from "./RoleDialog.js";
import { chainWords, LOCKED, ROLES } from "./words.js";

export function Roles({ settings }) {
  const [open, setOpen] = useState(null);
  const isCloud = (name) => settings.backends.some((backend) => backend.name === name && backend.cloud);
  const free = Object.keys(ROLES).filter((role) => !settings.roles[role].locked);
  const row = (role) => {
    const { chain, locked } = settings.roles[role];
    const { name, does } = ROLES[role];
    return html`
      <li key=${role} class="settings-role">
        <div class="grow"><strong>${name}</strong><p class="hint">${does}</p></div>
        <span class="settings-chain ${chain.some(isCloud) ? "amber" : ""}">
          ${chain.some(isCloud) && html`<${Icon} name="cloud" /><span class="unseen">Cloud: </span>`}${chainWords(chain)}
        </span>
        ${locked
          ? html`<span class="settings-lock" role="img" aria-label=${LOCKED} title=${LOCKED}><${Icon} name="lock" /></span>`
          : html`<${IconButton} icon="rename" label="Change ${name}" onClick=${() => setOpen([role])} />`}
      </li>
    `;
  };

  return html`
    <${Section} title="Who does what" actions=${free.length > 1 && html`<button class="small" onClick=${() => setOpen(free)}>Use one for all</button>`}>
      <ul class="list">${Object.keys(ROLES).map(row)}</ul>
      ${open && html`<${RoleDialog} roles=${open} settings=${settings} onClose=${() => setOpen(null)} />`}
    <//>
  `;
}
