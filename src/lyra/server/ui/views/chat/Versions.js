import { IconButton } from "../../components/IconButton.js";
import { html } from "../../lib/preact.js";

/** Steps through the versions that editing or regenerating has left in a message's place. */
export function Versions({ message: { id, versions }, onChoose }) {
  if (!(versions?.length > 1)) return null;
  const index = versions.indexOf(id);
  const step = (icon, label, to) => html`<${IconButton} icon=${icon} label=${label} disabled=${!onChoose || !to} onClick=${() => onChoose(to)} />`;
  return html`
    <div class="message-versions" role="group" aria-label="Versions">
      ${step("back", "Previous version", versions[index - 1])}
      <span class="number">${index + 1}/${versions.length}</span>
      ${step("forward", "Next version", versions[index + 1])}
    </div>
  `;
}
