import { IconButton } from "../../components/IconButton.js";
import { html, useState } from "../../lib/preact.js";

/** The page of a list, which starts over when its `filters` change. */
export function usePage(...filters) {
  const key = JSON.stringify(filters);
  const [at, setAt] = useState({ key, page: 0 });
  return [at.key === key ? at.page : 0, (page) => setAt({ key, page })];
}

export function Pager({ paging: { page, size, count }, onPage }) {
  if (count <= size) return null;
  const last = Math.min((page + 1) * size, count);
  return html`
    <nav class="row notebook-pager" aria-label="Pages">
      <span class="hint" role="status">${page * size + 1}–${last} of ${count.toLocaleString()}</span>
      <${IconButton} icon="back" label="Previous page" disabled=${!page} onClick=${() => onPage(page - 1)} />
      <${IconButton} icon="forward" label="Next page" disabled=${last === count} onClick=${() => onPage(page + 1)} />
    </nav>
  `;
}
