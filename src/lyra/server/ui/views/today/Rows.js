import { html, useState } from "../../lib/preact.js";

const STEP = 25;

/** A list that shows some of its `items` at first. Its child makes the row of one. */
export function Rows({ items, children }) {
  const [shown, setShown] = useState(STEP);
  return html`
    <ul class="list">${items.slice(0, shown).map(children)}</ul>
    ${items.length > shown && html`<button class="quiet" onClick=${() => setShown(shown + STEP * 4)}>Show more (${items.length - shown})</button>`}
  `;
}
