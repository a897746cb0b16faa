import { useLoad } from "../lib/load.js";
import { html, useState } from "../lib/preact.js";
import { Loaded } from "./Loaded.js";

/** `useLoad` for a route that pages its list `name`. A reload fetches every page that is shown. */
export function usePages(fetchPage, name, inputs = []) {
  const asked = JSON.stringify(inputs);
  const [wanted, setWanted] = useState({});
  const pages = wanted.asked === asked ? wanted.pages : 1;
  const loaded = useLoad(async () => {
    const items = [];
    let cursor = null;
    for (let n = 0; n < pages && (n === 0 || cursor); n++) {
      const page = await fetchPage(cursor);
      items.push(...page[name]);
      cursor = page.next_cursor;
    }
    return { items, hasMore: Boolean(cursor) };
  }, [asked, pages]);
  return { ...loaded, more: () => setWanted({ asked, pages: pages + 1 }) };
}

/** Shows what `usePages` gave. Its child makes the <li> of an item. */
export function Paged({ from, empty, children }) {
  return html`
    <${Loaded} from=${from}>
      ${({ items, hasMore }) => html`
        ${items.length ? html`<ul class="list">${items.map(children)}</ul>` : empty}
        ${hasMore && html`<button class="quiet" onClick=${from.more}>Show more</button>`}
      `}
    <//>
  `;
}
