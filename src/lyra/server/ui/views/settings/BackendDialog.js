import { Field } from "../../components/Field.js";
import { Problem } from "../../components/Problem.js";
import { useAction } from "../../lib/action.js";
import { html, useState } from "../../lib/preact.js";
import { BackendExtras } from "./BackendExtras.js";
import { ChangeDialog } from "./ChangeDialog.js";
import { freeName, PRESETS } from "./presets.js";
import { listModels, saveBackend, testDraft } from "./requests.js";
import { Trial } from "./Trial.js";

/** Adds a backend, or edits `backend`. */
export function BackendDialog({ backend, settings, title = "Add a backend", presets = PRESETS, onSaved, onClose }) {
  const blank = { name: freeName("SERVER", settings.backends), url: "", model: "" };
  const [typed, setTyped] = useState({ ...(backend ? { name: backend.name, url: backend.url, model: backend.model, ...backend.typed } : blank), api_key: "" });
  const [dropKey, setDropKey] = useState(false);
  const [models, setModels] = useState(null);
  const [trial, setTrial] = useState(null);
  const [run, busy, error] = useAction();

  const moved = backend && typed.url.trim() !== backend.url;
  const keepsKey = backend?.has_key && !moved && !dropKey;
  const draft = { ...typed, new: !backend, api_key: typed.api_key || (keepsKey ? null : "") };
  const set = (values) => {
    setTyped((before) => ({ ...before, ...values }));
    setTrial(null);
    if ("url" in values) setModels(null);
  };
  const bind = (name) => ({ value: typed[name] ?? "", onInput: ({ target }) => set({ [name]: target.value }), spellcheck: false, autocapitalize: "off" });
  // A key typed for one vendor must not follow to the next.
  const pick = ({ name, url }) => set({ name: freeName(name, settings.backends), url, model: "", api_key: "" });
  const test = () =>
    run(async () => {
      setTrial(null);
      setTrial(await testDraft(draft));
    });

  let keyHint = "Most local servers need none. It is never shown again.";
  if (keepsKey) keyHint = html`A key is saved. Leave this empty to keep it, or <button type="button" class="small" onClick=${() => setDropKey(true)}>Remove the key</button>`;
  else if (backend?.has_key) keyHint = moved ? "The saved key is not sent to a new address. Enter it again if it is needed." : "The saved key will be removed.";

  return html`
    <${ChangeDialog} wide title=${backend ? `Edit ${backend.name}` : title} action="Save" values=${draft} save=${(consent) => saveBackend(draft, consent)} onSaved=${onSaved} onClose=${onClose}>
      ${!backend &&
      html`
        <div class="row settings-title" role="group" aria-label="Usual addresses">
          ${presets.map((preset) => html`<button type="button" class="small" aria-pressed=${String(preset.url === typed.url)} onClick=${() => pick(preset)}>${preset.label}</button>`)}
        </div>
      `}
      <div class="settings-pair">
        <${Field} label="Address" hint=${backend?.has_login && "Its password or query is hidden, and is dropped if the address changes."}>
          <input required inputmode="url" placeholder=${presets[0].url} ...${bind("url")} />
        <//>
        ${!backend && html`<${Field} label="Name"><input required maxlength="32" ...${bind("name")} /><//>`}
      </div>
      <${Field} label="Key" hint=${keyHint}><input type="password" autocomplete="new-password" ...${bind("api_key")} /><//>
      <div class="settings-pair">
        <${Field} label="Model"><input placeholder="The server's own choice" ...${bind("model")} /><//>
        ${models?.length > 0 &&
        html`
          <${Field} label="On this server">
            <select value=${models.includes(typed.model) ? typed.model : ""} onChange=${({ target }) => set({ model: target.value })}>
              <option value="">Choose one of ${models.length}…</option>
              ${models.map((model) => html`<option>${model}</option>`)}
            </select>
          <//>
        `}
      </div>
      <div class="row">
        <button type="button" disabled=${busy || !typed.url} onClick=${() => run(async () => setModels(await listModels(draft)))}>List models</button>
        <button type="button" disabled=${busy || !typed.url} onClick=${test}>Test</button>
        <span class="hint" role="status">${busy ? "Asking the server…" : models?.length === 0 ? "The server lists no models." : "A test sends only “Say hello.”"}</span>
      </div>
      ${trial && html`<${Trial} trial=${trial} />`} ${error && html`<${Problem}>${error}<//>`}
      <${BackendExtras} bind=${bind} />
    <//>
  `;
}
