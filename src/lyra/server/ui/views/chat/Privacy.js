import { html } from "../../lib/preact.js";

/** Says in words what the two privacy switches mean for this chat. */
export function Privacy({ switches: { localOnly, offTheRecord, sealed, stored } }) {
  let off = "She can recall, and stores nothing.";
  if (sealed) off = `Nothing ${stored ? "more " : ""}is stored. Start a new chat to go back on the record.`;
  else if (stored) off = "From your next message this chat stores nothing, for good. What it holds now stays.";
  return html`
    <div class="hint chat-state" aria-live="polite">
      ${offTheRecord && html`<p><strong>Off the record.</strong> ${off}</p>`}
      ${localOnly && html`<p><strong>Local only.</strong> Nothing from this chat goes to a cloud.</p>`}
    </div>
  `;
}
