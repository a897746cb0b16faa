import { Section } from "../../components/Section.js";
import { html } from "../../lib/preact.js";
import { MOMENTS, percent, signed } from "./words.js";

/** How she read the message. */
export function Moment({ moment: { kind, sentiment, tilt, urgency, distress } }) {
  const feeling = sentiment < -0.25 ? "Low" : sentiment > 0.35 ? "Glad" : "Even";
  const line = (name, words, figure) => html`<dt>${name}</dt><dd>${words} <span class="hint number">${figure}</span></dd>`;
  return html`
    <${Section} title="The moment">
      <dl class="why-facts">
        <dt>Kind</dt><dd>${MOMENTS[kind] ?? kind} ${distress && html`<span class="tag amber">Possible distress</span>`}</dd>
        ${line("Feeling", feeling, signed(sentiment))}
        ${line("Tilt", tilt >= 0.5 ? "Heated" : "Calm", percent(tilt))}
        ${line("Urgency", urgency >= 0.5 ? "In a hurry" : "No hurry", percent(urgency))}
      </dl>
    <//>
  `;
}
