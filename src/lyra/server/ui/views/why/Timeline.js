import { Icon } from "../../components/Icon.js";
import { Section } from "../../components/Section.js";
import { html } from "../../lib/preact.js";
import { partName, percent } from "./words.js";

const BLIND = "This reply is part of an A/B test. Rate it to see the remaining steps and which model spoke.";

const duration = (ms) => (ms >= 1000 ? `${(ms / 1000).toFixed(1)} s` : ms < 1 ? "<1 ms" : `${Math.round(ms)} ms`);

export function Timeline({ steps, blind }) {
  const until = (end) => steps.slice(0, end).reduce((sum, step) => sum + step.ms, 0);
  const total = until(steps.length);
  const share = (ms) => `${(100 * ms) / (total || 1)}%`;
  return html`
    <${Section} title="Step by step" hint=${blind && BLIND} actions=${!blind && html`<span class="hint number">${duration(total)} in all</span>`}>
      <ol class="why-steps">
        ${steps.map(
          (step, index) => html`
            <li>
              <span>${partName(step.part)} ${step.degraded && html`<span class="tag amber">Trouble</span>`}</span>
              <span class="why-bar"><i class=${step.backend ? "model" : ""} style=${{ marginLeft: share(until(index)), width: share(step.ms) }} /></span>
              <span class="number">${duration(step.ms)}</span>
              <p class="row hint">${particulars(step)}</p>
            </li>
          `,
        )}
      </ol>
    <//>
  `;
}

function particulars({ backend, cloud, prompt_tokens: read, completion_tokens: written, cached_tokens: cached, ...step }) {
  const count = (number = 0) => number.toLocaleString();
  const tokens = read || written ? `${count(read)} tokens in${cached ? ` (${count(cached)} cached)` : ""}, ${count(written)} out` : "Tokens not reported";
  const notes = [
    backend && tokens,
    step.calls > 1 && `${step.calls} calls`,
    step.tools?.length && `Tools: ${step.tools.map(({ name, failed }) => name.replaceAll("_", " ") + (failed ? " (failed)" : "")).join(", ")}`,
    step.changed != null && (step.changed ? "Corrected it" : "Left it as it was"),
    step.confidence != null && `Confidence ${percent(step.confidence)}`,
    step.thoughts?.length && `Had in mind: ${step.thoughts.map(({ kind }) => (kind === "thread" ? "an open thread" : "the story so far")).join(", ")}`,
    step.reaction && "Learned from your reaction",
  ];
  return [
    backend && html`<span class="tag ${cloud ? "amber" : "cyan"}">${cloud && html`<${Icon} name="cloud" />`}${backend}, ${cloud ? "cloud" : "local"}</span>`,
    ...notes.filter(Boolean).map((note) => html`<span>${note}</span>`),
  ];
}
