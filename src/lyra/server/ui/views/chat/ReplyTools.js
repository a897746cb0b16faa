import { IconButton } from "../../components/IconButton.js";
import { Problem } from "../../components/Problem.js";
import { useAction } from "../../lib/action.js";
import { COPIED_MS, copyText } from "../../lib/clipboard.js";
import { html, useState } from "../../lib/preact.js";
import { Thumbs } from "./Thumbs.js";
import { Versions } from "./Versions.js";

/** `hers` is false for a notice, and for a reply that was stopped before its first word. */
export function ReplyTools({ message, hers, onRegenerate, onChoose }) {
  const { content, turn_id } = message;
  const [copied, setCopied] = useState(null);
  const [why, setWhy] = useState(null);
  const [run, , error] = useAction();

  const copy = async () => {
    setCopied(await copyText(content));
    setTimeout(() => setCopied(null), COPIED_MS);
  };
  const explain = () => run(async () => setWhy(await import("../why/Why.js")));

  return html`
    <div class="message-tools">
      ${hers && html`<${IconButton} icon="copy" label="Copy reply" onClick=${copy} />`}
      ${hers && turn_id && html`<${Thumbs} key=${turn_id} message=${message} />`}
      <${IconButton} data-writes icon="refresh" label="Regenerate" disabled=${!onRegenerate} onClick=${onRegenerate} />
      ${turn_id && html`<${IconButton} icon="why" label="Why did she say that?" onClick=${explain} />`}
      <${Versions} message=${message} onChoose=${onChoose} />
      <span class="hint" aria-live="polite">${copied}</span>
      ${error && html`<${Problem}>That could not be opened. Is Lyra running?<//>`}
    </div>
    ${why && html`<${why.Why} turnId=${turn_id} onClose=${() => setWhy(null)} />`}
  `;
}
