import { Dialog } from "../../components/Dialog.js";
import { Loaded } from "../../components/Loaded.js";
import { Section } from "../../components/Section.js";
import { get, path } from "../../lib/http.js";
import { useLoad } from "../../lib/load.js";
import { html } from "../../lib/preact.js";
import { Moment } from "./Moment.js";
import { Recalled } from "./Recalled.js";
import { Timeline } from "./Timeline.js";
import { INTENTS, MANNERS, partName, PATHS } from "./words.js";

/** The trace of one reply. */
export function Why({ turnId, onClose }) {
  const turn = useLoad(() => get(path`/api/turns/${turnId}`), [turnId]);
  // A link changes the view behind the dialog.
  const onClick = ({ target }) => target.closest("a")?.closest("dialog").close();
  return html`
    <${Dialog} title="Why did she say that?" wide onClose=${onClose}>
      <div class="why-trace" tabindex="-1" autofocus onClick=${onClick}><${Loaded} from=${turn}>${explained}<//></div>
    <//>
  `;
}

function explained(turn) {
  const degraded = turn.steps.filter((step) => step.degraded);
  return html`
    ${degraded.length > 0 &&
    html`
      <${Section} title="What went wrong" class="why-degraded">
        ${degraded.map((step) => html`<p><strong>${partName(step.part)}:</strong> ${step.degraded}</p>`)}
      <//>
    `}
    <div class="why-pair">
      <${Moment} moment=${turn.moment} />
      <${Section} title="Her route">
        <dl class="why-facts">
          <dt>Depth</dt><dd>${turn.trial?.blind ? "Hidden for now" : (PATHS[turn.path] ?? turn.path)}</dd>
          <dt>Aim</dt><dd>${INTENTS[turn.intent] ?? turn.intent}</dd>
          <dt>Manner</dt><dd>${MANNERS[turn.register] ?? turn.register}</dd>
          <dt>Mode</dt><dd class="why-name">${turn.mode}</dd>
          ${turn.trial?.arm && html`<dt>A/B test</dt><dd>${turn.trial.arm}${!turn.trial.counts && " (not counted)"}</dd>`}
        </dl>
      <//>
    </div>
    <${Recalled} hits=${turn.recalled} />
    <${Timeline} steps=${turn.steps} blind=${turn.trial?.blind} />
    ${turn.prompt &&
    html`
      <details class="why-prompt">
        <summary>The prompt</summary>
        ${turn.prompt.map(({ role, content }) => html`<h3 class="eyebrow">${role}</h3><p dir="auto">${content}</p>`)}
      </details>
    `}
  `;
}
