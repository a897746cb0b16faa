import { formatDay } from "../../lib/format.js";
import { html } from "../../lib/preact.js";
import { chatLink } from "../../lib/route.js";

/** The user's own words, with a link to their `place` in a chat. */
export function Said({ text, at, place }) {
  return html`
    <figure class="quotation">
      <blockquote dir="auto">${text}</blockquote>
      <figcaption class="hint">
        ${place ? html`<a href=${chatLink(place.session_id, place.position)} title="Open this in its chat">You, ${formatDay(at)}</a>` : formatDay(at)}
      </figcaption>
    </figure>
  `;
}
