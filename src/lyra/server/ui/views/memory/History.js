import { Dialog } from "../../components/Dialog.js";
import { Section } from "../../components/Section.js";
import { formatDay } from "../../lib/format.js";
import { html, useState } from "../../lib/preact.js";
import { chatLink } from "../../lib/route.js";

const ORIGINS = { user: "Written by you", client: "Sent by another app", import: "Imported" };

function saying({ quote, at, made_by, session_id, position }, text) {
  const where = session_id ? html`<a href=${chatLink(session_id, position)}>Said in a chat</a>` : (ORIGINS[made_by] ?? "Said");
  return html`
    <figure class="quotation">
      ${(session_id || quote !== text) && html`<blockquote dir="auto">${quote}</blockquote>`}
      <figcaption class="hint">${where} · ${formatDay(at)}</figcaption>
    </figure>
  `;
}

export function History({ versions, busy, onUndo }) {
  const [asking, setAsking] = useState(false);
  const undoable = versions.length > 1 && !versions.at(-1).true_until;
  const undo = undoable && html`<button data-writes class="quiet small" disabled=${busy} onClick=${() => setAsking(true)}>Undo the last change</button>`;
  return html`
    <${Section} title="History" actions=${undo}>
      <ol class="fact-history">
        ${versions.toReversed().map(
          ({ text, true_from, true_until, said }) => html`
            <li class="stack ${true_until ? "" : "current"}">
              <div>
                <p class="hint">${true_until ? `${formatDay(true_from)} to ${formatDay(true_until)}` : `Since ${formatDay(true_from)}`}</p>
                <strong dir="auto">${text}</strong>
              </div>
              ${said.toReversed().map((each) => saying(each, text))}
            </li>
          `,
        )}
      </ol>
      ${asking &&
      html`<${Dialog} title="Undo the last change?" action="Undo" onSubmit=${onUndo} onClose=${() => setAsking(false)}>
        <p>It goes back to “${versions.at(-2)?.text}”, and the newer wording is dropped.</p>
      <//>`}
    <//>
  `;
}
