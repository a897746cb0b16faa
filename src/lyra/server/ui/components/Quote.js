import { formatDay, speaker } from "../lib/format.js";
import { html } from "../lib/preact.js";
import { chatLink } from "../lib/route.js";

export function Quote({ memory }) {
  const { text, at, kind, session_id, position, outdated } = memory;
  const source = html`${speaker(memory) ?? kind}${at && html`, <time datetime=${at}>${formatDay(at)}</time>`}`;
  return html`
    <figure class="quote">
      <blockquote dir="auto">${text}</blockquote>
      <figcaption>
        ${outdated && html`<strong>Outdated · </strong>`}
        ${session_id ? html`<a href=${chatLink(session_id, position)} title="Open this in its chat">${source}</a>` : source}
      </figcaption>
    </figure>
  `;
}
