import { Icon } from "../../components/Icon.js";
import { Section } from "../../components/Section.js";
import { html, useState } from "../../lib/preact.js";
import { link } from "../../lib/route.js";
import { status } from "../../lib/status.js";
import { BackendDialog } from "../settings/BackendDialog.js";
import { BuiltInDialog, downloadSize } from "../settings/BuiltInDialog.js";
import { ModelState } from "../settings/ModelState.js";
import { PRESETS } from "../settings/presets.js";
import { BUILT_IN } from "../settings/words.js";

export function ModelOffer({ settings }) {
  const [open, setOpen] = useState(null);
  const { embedded, backends, roles } = settings;
  const [speaker] = roles.SPEAK_LLM.chain;
  const backend = backends.find(({ name }) => name === speaker);
  const using = backend ? (backend.cloud ? "key" : "server") : speaker === BUILT_IN && "download";
  const [starter] = embedded.offers;
  const waiting = using === "download" && status.model?.state === "loading" && !status.model.starter;
  const close = () => setOpen(null);

  // Once a backend speaks, a second one would take no role by itself.
  const offer = (kind, icon, title, words, disabled) => html`
    <button class="card first-run-offer" aria-pressed=${String(using === kind)} disabled=${disabled || (backend && using !== kind)} onClick=${() => setOpen(kind)}>
      <strong><${Icon} name=${using === kind ? "check" : icon} />${title}</strong>
      <span class="hint">${words}</span>
    </button>
  `;
  const presets = PRESETS.filter(({ cloud }) => Boolean(cloud) === (open === "key"));

  return html`
    <${Section} title="1 · Choose a model">
      <div class="first-run-offers">
        ${offer("download", "download", "Download one", downloadWords(embedded), embedded.locked)}
        ${offer("server", "settings", "Use my own server", "Ollama, llama.cpp, LM Studio or the like. Your words stay with you.")}
        ${offer("key", "cloud", "Use a cloud key", "OpenAI, Anthropic or another. What you say is sent to them.")}
      </div>
      ${backend
        ? html`<p class="hint" role="status">She will speak through ${backend.model || backend.name} at ${backend.host}. There is more in <a href=${link(["settings", "models"])}>Settings</a>.</p>`
        : using && status.model && html`<div><${ModelState} status=${status.model} /></div>`}
      ${waiting &&
      !embedded.locked &&
      html`
        <div class="row">
          <p class="hint grow">You can go on while it gets ready. Or take the starter, ${downloadSize(starter)}: quick, but unreliable.</p>
          <button class="small" onClick=${() => setOpen("starter")}>Use the starter</button>
        </div>
      `}
      ${(open === "download" || open === "starter") &&
      html`<${BuiltInDialog} embedded=${embedded} suggested=${open === "starter" ? starter.model : null} canTurnOff=${false} onClose=${close} />`}
      ${(open === "server" || open === "key") &&
      html`<${BackendDialog} title=${open === "key" ? "Use a cloud key" : "Use my own server"} backend=${backend} presets=${presets} settings=${settings} onClose=${close} />`}
    <//>
  `;
}

function downloadWords({ model, suited, offers, locked, status: running }) {
  const off = model.toLowerCase() === "none";
  if (off && locked) return "Turned off by LYRA_EMBEDDED_MODEL.";
  // The one that suits this machine may have given way to a smaller one.
  const name = (running && status.model?.model) || (!off && model) || suited;
  const offer = offers.find((offer) => offer.model === name);
  const ready = running && status.model?.state === "ok";
  const size = offer ? ` It is ${downloadSize({ ...offer, at_hand: offer.at_hand || ready })}.` : "";
  return `It runs on this machine, with nothing to set up.${size}`;
}
