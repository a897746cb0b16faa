import { Icon } from "../../components/Icon.js";
import { IconButton } from "../../components/IconButton.js";
import { Problem } from "../../components/Problem.js";
import { useAction } from "../../lib/action.js";
import { html, useState } from "../../lib/preact.js";
import { BackendDialog } from "./BackendDialog.js";
import { ChangeDialog } from "./ChangeDialog.js";
import { removeBackend, testBackend } from "./requests.js";
import { Trial } from "./Trial.js";

export function BackendRow({ backend, settings }) {
  const { name, url, model, cloud, locked, status, embeds } = backend;
  const [open, setOpen] = useState(null);
  const [trial, setTrial] = useState(null);
  const [run, busy, error] = useAction();
  const close = () => setOpen(null);
  const idle = !embeds && !Object.values(settings.roles).some(({ chain }) => chain.includes(name));
  const test = () =>
    run(async () => {
      setTrial(null);
      setTrial(await testBackend(name));
    });

  return html`
    <li>
      <div class="grow">
        <div class="row settings-title">
          <strong>${name}</strong>
          ${cloud ? html`<span class="tag amber"><${Icon} name="cloud" />Cloud</span>` : html`<span class="tag cyan">Local</span>`}
          ${locked && html`<span class="tag"><${Icon} name="lock" />Locked</span>`} ${idle && html`<span class="tag">Has no role yet</span>`}
        </div>
        <p class="hint">${[model, url, backend.has_key && "key saved"].filter(Boolean).join(" · ")}</p>
        ${locked && html`<p class="hint">${locked}</p>`}
      </div>
      <div class="row tight">
        <button class="small" aria-label="Test ${name}" disabled=${busy} onClick=${test}>${busy ? "Testing…" : "Test"}</button>
        ${!locked &&
        html`
          <${IconButton} icon="rename" label="Edit ${name}" onClick=${() => setOpen("edit")} />
          <${IconButton} icon="delete" label="Remove ${name}" onClick=${() => setOpen("remove")} />
        `}
      </div>
      ${trial && html`<${Trial} trial=${trial} />`}
      ${error ? html`<${Problem} onRetry=${test}>${error}<//>` : !trial && status.state === "unavailable" && html`<${Problem}>Last time: ${status.detail}<//>`}
      ${open === "edit" && html`<${BackendDialog} backend=${backend} settings=${settings} onSaved=${() => setTrial(null)} onClose=${close} />`}
      ${open === "remove" &&
      html`
        <${ChangeDialog} title="Remove ${name}?" action="Remove" danger save=${(consent) => removeBackend(name, consent)} onClose=${close}>
          <p>Its address and key are deleted, and its work passes to another model if there is one. Your chats and memories stay.</p>
        <//>
      `}
    </li>
  `;
}
