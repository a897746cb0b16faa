import { html } from "../../lib/preact.js";

/** A save met another change. With no `theirs`, the note has been deleted. */
export function Clash({ theirs, busy, onReplace, onCopy }) {
  return html`
    <div class="card stack notebook-clash">
      <p role="alert">
        <strong>${theirs ? "This note was changed elsewhere, in the same place." : "This note was deleted elsewhere."}</strong>
        ${" "}Your text is still above. ${theirs && "If you save it over the version below, that one stays in the history."}
      </p>
      ${theirs && html`<pre class="notebook-source" dir="auto" tabindex="0">${`${theirs.title}\n\n${theirs.text}`}</pre>`}
      <div class="row">
        ${theirs && html`<button type="button" disabled=${busy} onClick=${onReplace}>Save mine over it</button>`}
        <button type="button" disabled=${busy} onClick=${onCopy}>Save mine as a new note</button>
      </div>
    </div>
  `;
}
