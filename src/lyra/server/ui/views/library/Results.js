import { Excerpt } from "../../components/Excerpt.js";
import { Matches } from "../../components/Matches.js";
import { useFirst } from "../../components/Paged.js";
import { Section } from "../../components/Section.js";
import { formatDay } from "../../lib/format.js";
import { html } from "../../lib/preact.js";
import { chatLink } from "../../lib/route.js";
import { search } from "./requests.js";

const HOW_MANY = { step: 5, most: 100 };

function citation({ title, source, place, role, at, session_id, position }) {
  if (!session_id) return html`<cite>${[...new Set([title, place, source])].filter(Boolean).join(" · ")}</cite>`;
  const who = role === "user" ? "You" : "Assistant";
  return html`<cite><a href=${chatLink(session_id, position)}>${title || source}</a> · ${who} · ${formatDay(at)}</cite>`;
}

/** `contents` changes when the library does. */
export function Results({ query, contents }) {
  const found = useFirst((count) => search(query, count), "results", HOW_MANY, [query, contents]);
  return html`
    <${Section} title="Closest matches" class="library-results">
      <${Matches} from=${found}>
        ${({ text, metadata }) => html`<li key=${metadata.id}><${Excerpt} text=${text} query=${query}>${citation(metadata)}<//></li>`}
      <//>
    <//>
  `;
}
