import { formatDay, speaker } from "../../lib/format.js";
import { html } from "../../lib/preact.js";
import { chatLink } from "../../lib/route.js";

export function Quote({ memory }) {
  const { text, at, kind, session_id, position, outdated, title, place } = memory;
  const who = title && memory.role === "assistant" ? memory.name || "Assistant" : speaker(memory);
  const named = [who, title, place].filter(Boolean).join(", ") || kind;
  const source = html`${named}${at && html`, <time datetime=${at}>${formatDay(at)}</time>`}`;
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
