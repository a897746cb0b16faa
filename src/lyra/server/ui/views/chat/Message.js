import { formatWhen, speaker } from "../../lib/format.js";
import { html } from "../../lib/preact.js";
import { Markdown } from "../../components/Markdown.js";
import { Memories } from "./Memories.js";
import { Problem } from "../../components/Problem.js";
import { Receipt } from "./Receipt.js";
import { Thumbs } from "./Thumbs.js";

export function Message({ message, linked, quotesOpen, onResend }) {
  const { role, content, at, streaming, degraded, cut, stopped, error, receipts, recalled, turn_id } = message;
  const hers = role === "assistant";
  // A reply that broke off is still her words. Any other degraded text comes from the program.
  const notice = degraded && !cut;
  const kind = notice ? "system" : hers ? "reply" : "said";

  let body = html`<p class="plain" dir="auto">${content}</p>`;
  if (notice) body = html`<p class="notice">${content}</p>`;
  else if (hers) body = html`<${Markdown} text=${content} />`;

  return html`
    <article class="message ${kind} ${linked ? "linked" : ""}" aria-busy=${String(!!streaming)}>
      <header>
        <span class="who">${notice ? "Notice" : speaker(message)}</span>
        ${at && html`<time datetime=${at}>${formatWhen(at)}</time>`}
      </header>
      ${body}
      ${streaming && !content && html`<p class="hint waiting">${message.doing ?? "Thinking"}</p>`}
      ${stopped && html`<p class="hint">You stopped this reply.</p>`}
      ${cut && html`<p class="hint">This reply was cut short. ${degraded}</p>`}
      ${error && html`<${Problem} onRetry=${onResend} retryLabel="Send again">${error} Your message is saved.<//>`}
      ${receipts?.map((receipt) => html`<${Receipt} key=${receipt.id} receipt=${receipt} />`)}
      ${hers &&
      turn_id &&
      html`<${Memories} turnId=${turn_id} recalled=${recalled} openAtFirst=${quotesOpen && !notice} />`}
      ${kind === "reply" && turn_id && content && !streaming && html`<${Thumbs} key=${turn_id} message=${message} />`}
    </article>
  `;
}
