import { html, useState } from "../../lib/preact.js";

const STEP = 50;
const NAMES = { session: "chat", "session id": "chat address", title: "chat title", submission: "waiting text" };
const nameOf = ({ kind }) => NAMES[kind] ?? kind;

export function ForgetPreview({ items, note }) {
  const [shown, setShown] = useState(STEP);
  if (!items.length) return html`<p role="status">She has nothing that matches.</p>`;
  return html`
    <p role="status"><strong>${items.length === 1 ? "This" : `These ${items.length.toLocaleString()} things`} would go:</strong></p>
    <ul class="list forget-preview" tabindex="0" aria-label="What would go">
      ${items.slice(0, shown).map((item) => html`<li><span class="hint">${nameOf(item)}</span><span class="grow" dir="auto">${item.text || "Untitled"}</span></li>`)}
      ${items.length > shown && html`<li><button type="button" class="quiet small" onClick=${() => setShown(shown + STEP)}>Show more</button></li>`}
    </ul>
    <p class="hint">This cannot be undone. ${note}</p>
  `;
}
