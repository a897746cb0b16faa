import { Section } from "../../components/Section.js";
import { citation } from "../../lib/citation.js";
import { formatDay } from "../../lib/format.js";
import { html } from "../../lib/preact.js";
import { factLink } from "../memory/requests.js";
import { signalName, signed } from "./words.js";

const MOST_SIGNALS = 8;

export function Recalled({ hits }) {
  return html`
    <${Section} title="What she recalled" hint=${!hits.length && "Nothing from her long-term memory went into this reply."}>
      <ol class="why-hits">${hits.map(hit)}</ol>
    <//>
  `;
}

/** Dozens of signals add up to a score, so the slight ones are summed. */
function strongest(why) {
  const every = Object.entries(why).sort(([, a], [, b]) => Math.abs(b) - Math.abs(a));
  const shown = every.slice(0, MOST_SIGNALS).sort(([, a], [, b]) => b - a);
  const slight = every.slice(MOST_SIGNALS).map(([, share]) => share);
  return slight.length ? [...shown, ["all_the_others", slight.reduce((a, b) => a + b)]] : shown;
}

function hit(memory) {
  const [name, to] = memory.kind === "fact" ? ["A fact", factLink(memory.id)] : citation(memory);
  const { why } = memory;
  const unranked = "thread" in why ? "Behind an open thread" : "agenda" in why && "From your agenda";
  const signals = strongest(why);
  const most = Math.max(...signals.map(([, share]) => Math.abs(share)));
  return html`
    <li class="quotation">
      <blockquote dir="auto">${memory.text}</blockquote>
      <p class="row hint">
        <a href=${to}>${name}, ${formatDay(memory.at)}</a>
        ${memory.outdated && html`<span class="tag amber">Outdated</span>`}
        ${memory.muted && html`<span class="tag">Not brought up any more</span>`}
        ${unranked && html`<span class="tag">${unranked}</span>`}
        ${!signals.length && html`<span class="number">Score ${memory.score.toFixed(2)}</span>`}
      </p>
      ${!unranked &&
      signals.length > 0 &&
      html`
        <details>
          <summary class="hint number">Score ${memory.score.toFixed(2)}</summary>
          <ul class="why-signals" aria-label="What made up the score">
            ${signals.map(
              ([signal, share]) => html`
                <li>
                  <span>${signalName(signal)}</span>
                  <span class="why-bar"><i class=${share < 0 ? "against" : ""} style=${{ width: `${(100 * Math.abs(share)) / most}%` }} /></span>
                  <span class="number">${signed(share)}</span>
                </li>
              `,
            )}
          </ul>
        </details>
      `}
    </li>
  `;
}
