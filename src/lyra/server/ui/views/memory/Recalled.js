import { Loaded } from "../../components/Loaded.js";
import { Section } from "../../components/Section.js";
import { useLoad } from "../../lib/load.js";
import { html, useState } from "../../lib/preact.js";
import { RecalledRow } from "./RecalledRow.js";
import { recall } from "./requests.js";

const STEP = 10;
const MOST = 100;

export function Recalled({ query, onForgotten }) {
  const [count, setCount] = useState(STEP);
  const found = useLoad(() => recall(query, count), [query, count]);
  return html`
    <${Section} title="What was said" hint="The closest matches in chats, notes and documents, by words and by meaning.">
      <${Loaded} from=${found}>
        ${({ results, degraded }) => html`
          ${degraded && html`<p class="hint amber">Only exact words could be searched: ${degraded}</p>`}
          <ul class="list">
            ${results.map((hit) => html`<${RecalledRow} key=${hit.id} hit=${hit} query=${query} onChange=${found.reload} onForgotten=${onForgotten} />`)}
          </ul>
          ${!results.length && html`<p class="hint">Nothing was found. Try other words.</p>`}
          ${results.length >= count && count < MOST && html`<button class="quiet" onClick=${() => setCount(count + STEP)}>Show more</button>`}
        `}
      <//>
    <//>
  `;
}
