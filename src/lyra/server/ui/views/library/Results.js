import { Excerpt } from "../../components/Excerpt.js";
import { Loaded } from "../../components/Loaded.js";
import { Section } from "../../components/Section.js";
import { formatDay } from "../../lib/format.js";
import { useLoad } from "../../lib/load.js";
import { html, useState } from "../../lib/preact.js";
import { chatLink } from "../../lib/route.js";
import { search } from "./requests.js";

const STEP = 5;
const MOST = 100;

function citation({ title, source, place, role, at, session_id, position }) {
  if (!session_id) return html`<cite>${[...new Set([title, place, source])].filter(Boolean).join(" · ")}</cite>`;
  const who = role === "user" ? "You" : "Assistant";
  return html`<cite><a href=${chatLink(session_id, position)}>${title || source}</a> · ${who} · ${formatDay(at)}</cite>`;
}

/** `contents` changes when the library does. */
export function Results({ query, contents }) {
  const [count, setCount] = useState(STEP);
  const found = useLoad(() => search(query, count), [query, count, contents]);
  return html`
    <${Section} title="Closest matches" class="library-results">
      <${Loaded} from=${found}>
        ${({ results, degraded }) => html`
          ${degraded && html`<p class="hint amber">Only exact words could be searched: ${degraded}</p>`}
          <ul class="list">
            ${results.map(({ text, metadata }) => html`<li key=${metadata.id}><${Excerpt} text=${text} query=${query}>${citation(metadata)}<//></li>`)}
          </ul>
          ${!results.length && html`<p class="hint">Nothing was found. Try other words.</p>`}
          ${results.length >= count && count < MOST && html`<button class="quiet" onClick=${() => setCount(count + 2 * STEP)}>Show more</button>`}
        `}
      <//>
    <//>
  `;
}
