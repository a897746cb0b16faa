import { Matches } from "../../components/Matches.js";
import { useFirst } from "../../components/Paged.js";
import { Section } from "../../components/Section.js";
import { html } from "../../lib/preact.js";
import { RecalledRow } from "./RecalledRow.js";
import { recall } from "./requests.js";

const HOW_MANY = { step: 10, most: 100 };

export function Recalled({ query, onForgotten }) {
  const found = useFirst((count) => recall(query, count), "results", HOW_MANY, [query]);
  return html`
    <${Section} title="What was said" hint="The closest matches in chats, notes and documents, by words and by meaning.">
      <${Matches} from=${found}>
        ${(hit) => html`<${RecalledRow} key=${hit.id} hit=${hit} query=${query} onChange=${found.reload} onForgotten=${onForgotten} />`}
      <//>
    <//>
  `;
}
