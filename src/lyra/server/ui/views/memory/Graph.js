import { Empty } from "../../components/Empty.js";
import { Loaded } from "../../components/Loaded.js";
import { useLoad } from "../../lib/load.js";
import { html } from "../../lib/preact.js";
import { NameSearch } from "./NameSearch.js";
import { NodeFacts } from "./NodeFacts.js";
import { Picture } from "./Picture.js";
import { getGraph, nodeLink } from "./requests.js";

export function Graph({ query: { focus } }) {
  const graph = useLoad(() => getGraph(focus), [focus]);
  const drawn = ({ nodes, ties, total }) => html`
    <div class="graph">
      <div class="stack">
        <${Picture} nodes=${nodes} ties=${ties} />
        <p class="hint">
          Choose a name to put it in the middle. Drag to move. ${ties.some((tie) => tie.ended) && "A dashed line is no longer true. "}
          ${nodes.length < total && `Showing ${nodes.length} of ${total.toLocaleString()} names. `}
          ${nodes[0].id && html`<a href=${nodeLink("")}>Back to you</a>`}
        </p>
      </div>
      <div class="stack">
        <${NameSearch} />
        <${NodeFacts} key=${nodes[0].id} node=${nodes[0]} />
      </div>
    </div>
  `;
  const empty = html`
    <${Empty} icon="memory" title="Nobody here yet">
      People, pets and places appear as you speak of them. Try “My sister Ida lives in Oslo” in a <a href="#/chat">chat</a>.
    <//>
  `;
  return html`<${Loaded} from=${graph}>${(data) => (data.total > 1 ? drawn(data) : empty)}<//>`;
}
