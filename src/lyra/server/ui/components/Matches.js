import { html } from "../lib/preact.js";
import { Paged } from "./Paged.js";

/** Shows a search that `useFirst` made. Its child makes the <li> of a result. */
export function Matches({ from, children }) {
  const degraded = from.data?.degraded;
  return html`
    ${degraded && html`<p class="hint amber">Only exact words could be searched: ${degraded}</p>`}
    <${Paged} from=${from} empty=${html`<p class="hint">Nothing was found. Try other words.</p>`}>${children}<//>
  `;
}
