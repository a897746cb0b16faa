import { Excerpt } from "../../components/Excerpt.js";
import { IconButton } from "../../components/IconButton.js";
import { Problem } from "../../components/Problem.js";
import { useAction } from "../../lib/action.js";
import { citation } from "../../lib/citation.js";
import { formatDay } from "../../lib/format.js";
import { html, useState } from "../../lib/preact.js";
import { ForgetDialog } from "./ForgetDialog.js";
import { mark } from "./requests.js";

export function RecalledRow({ hit, query, onChange, onForgotten }) {
  const [run, , error] = useAction();
  const [forgetting, setForgetting] = useState(false);
  const toggle = (name) => run(() => mark(hit.id, { [name]: !hit[name] }).then(onChange));

  const [source, to, opens] = citation(hit);
  return html`
    <li>
      <${Excerpt} text=${hit.text} query=${query}>
        <a href=${to} title=${opens}>${source}, ${formatDay(hit.at)}</a>
        ${hit.outdated && html`<span class="tag amber">Outdated</span>`} ${hit.muted && html`<span class="tag">Not brought up</span>`}
      <//>
      <div data-writes class="row tight">
        <${IconButton} icon="clock" label="Outdated" aria-pressed=${String(hit.outdated)} onClick=${() => toggle("outdated")} />
        <${IconButton} icon="hidden" label="Don’t bring this up" aria-pressed=${String(hit.muted)} onClick=${() => toggle("muted")} />
        ${hit.kind === "message" && html`<${IconButton} icon="delete" label="Forget this message" onClick=${() => setForgetting(true)} />`}
      </div>
      ${error && html`<${Problem}>${error}<//>`}
      ${forgetting && html`<${ForgetDialog} id=${hit.id} kind="message" onForgotten=${onForgotten} onClose=${() => setForgetting(false)} />`}
    </li>
  `;
}
