import { Loaded } from "../../components/Loaded.js";
import { get } from "../../lib/http.js";
import { useLoad } from "../../lib/load.js";
import { html, useState } from "../../lib/preact.js";

/** A list of the API, a page at a time, read again when `version` changes. Its child makes the row of one item. */
export function Pages({ address, query, field, version, empty, children }) {
  const [cursors, setCursors] = useState([]);
  const loaded = useLoad(() => get(address, { ...query, limit: 50, cursor: cursors.at(-1) }), [cursors, version]);
  return html`
    <${Loaded} from=${loaded}>
      ${({ [field]: items, next_cursor: next }) => html`
        ${items.length ? html`<ul class="list">${items.map(children)}</ul>` : empty}
        ${(next || cursors.length > 0) &&
        html`
          <div class="choices">
            <button disabled=${!cursors.length} onClick=${() => setCursors(cursors.slice(0, -1))}>Newer</button>
            <button disabled=${!next || next === cursors.at(-1)} onClick=${() => setCursors([...cursors, next])}>Older</button>
          </div>
        `}
      `}
    <//>
  `;
}
