import { Paged, usePages } from "../../components/Paged.js";
import { Section } from "../../components/Section.js";
import { html } from "../../lib/preact.js";
import { FactRow } from "./FactRow.js";
import { listFacts } from "./requests.js";

const YOU = "-"; // an empty id would be left out of the query; this one has the same key

export function NodeFacts({ node: { id, name, aliases } }) {
  const facts = usePages((cursor) => listFacts({ about: id || YOU, show: "all", limit: 6, cursor }), "facts");
  return html`
    <${Section} title=${id ? `About ${name}` : "About you"} hint=${aliases.length > 0 && `Also: ${aliases.join(", ")}`}>
      <${Paged} from=${facts} empty=${html`<p class="hint">Choose a name to see what she knows.</p>`}>
        ${(fact) => html`<${FactRow} key=${fact.id} fact=${fact} onChange=${facts.reload} />`}
      <//>
    <//>
  `;
}
