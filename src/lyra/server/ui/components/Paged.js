import { firstPages, useLoad } from "../lib/load.js";
import { html, useState } from "../lib/preact.js";
import { Loaded } from "./Loaded.js";

/**
 * `useLoad` for a route that pages its list `name`. New `inputs` start over at the first page;
 * a reload, or a new `version`, fetches every page that is shown.
 */
export function usePages(fetchPage, name, inputs = [], version = null) {
  const asked = JSON.stringify(inputs);
  const [wanted, setWanted] = useState({});
  const pages = wanted.asked === asked ? wanted.pages : 1;
  const loaded = useLoad(() => firstPages(fetchPage, name, pages), [asked, pages, version]);
  return { ...loaded, more: () => setWanted({ asked, pages: pages + 1 }) };
}

/** The same for a route that takes only how many to give: `step` more each time, up to `most`. */
export function useFirst(fetchFirst, name, { step, most }, inputs = []) {
  const [count, setCount] = useState(step);
  const loaded = useLoad(async () => {
    const answer = await fetchFirst(Math.min(count + 1, most)); // the extra one tells whether there are more
    return { ...answer, items: answer[name].slice(0, count), hasMore: answer[name].length > count };
  }, [...inputs, count]);
  return { ...loaded, more: () => setCount(count + step) };
}

/** Shows what `usePages` or `useFirst` gave. Its child makes the <li> of an item. */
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
