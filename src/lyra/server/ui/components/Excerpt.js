import { html, useState } from "../lib/preact.js";

const SHORT = 320;
const LEAD = 80;

/** Matches the query's longer words, and captures them for `split`. */
function finder(query) {
  const words = query.match(/[\p{L}\p{N}]+/gu) ?? [];
  const long = words.filter((word) => word.length > 3);
  return words.length ? new RegExp(`(${(long.length ? long : words).join("|")})`, "iu") : /$^/;
}

/** A search result: the part of `text` around the query's words. Its children cite the source. */
export function Excerpt({ text, query, children }) {
  const [whole, setWhole] = useState(false);
  const words = finder(query);
  const long = text.length > SHORT;
  let shown = text;
  if (long && !whole) {
    const from = Math.max(0, Math.min(text.search(words) - LEAD, text.length - SHORT));
    const [before, after] = [from > 0, from + SHORT < text.length];
    shown = text.slice(from, from + SHORT);
    if (before) shown = `…${shown.replace(/^\S{0,20}\s/, "")}`;
    if (after) shown = `${shown.replace(/\s\S{0,20}$/, "")}…`;
  }
  if (!whole) shown = shown.replace(/\n\s+/g, "\n");
  return html`
    <figure class="excerpt ${whole ? "whole" : ""}">
      <blockquote dir="auto">${shown.split(words).map((piece, n) => (n % 2 ? html`<mark>${piece}</mark>` : piece))}</blockquote>
      <figcaption class="row hint">
        ${children}
        ${long && html`<button class="quiet small" aria-expanded=${String(whole)} onClick=${() => setWhole(!whole)}>${whole ? "Show less" : "Show all"}</button>`}
      </figcaption>
    </figure>
  `;
}
