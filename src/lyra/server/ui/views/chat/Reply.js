import { Icon } from "../../components/Icon.js";
import { Markdown } from "../../components/Markdown.js";
import { Problem } from "../../components/Problem.js";
import { formatWhen, speaker } from "../../lib/format.js";
import { html } from "../../lib/preact.js";
import { Memories } from "./Memories.js";
import { Receipt } from "./Receipt.js";
import { ReplyTools } from "./ReplyTools.js";

/** Her side of an exchange. `onRegenerate` and `onChoose` are null while they cannot be done. */
export function Reply({ message, receipts, linked, quotesOpen, onRegenerate, onChoose, onUndone }) {
  const { content, at, streaming, degraded, cut, stopped, error, recalled, cloud, unrecorded, has_memories, turn_id } = message;
  // A reply that broke off is still her words. Any other degraded text comes from the program.
  const notice = degraded && !cut;

  return html`
    <article class="message ${notice ? "system" : "reply"} ${linked ? "linked" : ""}" aria-busy=${String(!!streaming)}>
      <header>
        <span class="who">${notice ? "Notice" : speaker(message)}</span>
        <time datetime=${at}>${formatWhen(at)}</time>
        ${cloud && html`<span class="tag amber" title="Some of this turn's text was sent to a cloud"><${Icon} name="cloud" />Used a cloud</span>`}
      </header>
      ${notice ? html`<p class="notice">${content}</p>` : html`<${Markdown} text=${content} />`}
      ${streaming && !content && html`<p class="hint waiting">${message.doing ?? "Thinking"}</p>`}
      ${stopped && html`<p class="hint">You stopped this reply.</p>`}
      ${cut && html`<p class="hint">This reply was cut short. ${degraded}</p>`}
      ${error && html`<${Problem} onRetry=${onRegenerate} retryLabel="Send again">${error} ${!unrecorded && "Your message is saved."}<//>`}
      ${receipts?.map((receipt) => html`<${Receipt} key=${receipt.id} receipt=${receipt} onUndone=${onUndone} />`)}
      ${(recalled || has_memories) && html`<${Memories} turnId=${turn_id} recalled=${recalled} openAtFirst=${quotesOpen && !notice} />`}
      ${!streaming && !error && html`<${ReplyTools} message=${message} hers=${!notice && !!content} onRegenerate=${onRegenerate} onChoose=${onChoose} />`}
    </article>
  `;
}
