import { copyText } from "../lib/clipboard.js";
import { html, useRef, useState } from "../lib/preact.js";

/** A value to take elsewhere. Its children are more buttons. */
export function Copyable({ label, value, children }) {
  const box = useRef();
  const [copied, setCopied] = useState(null);
  const copy = async () => {
    box.current.select();
    setCopied({ value, words: await copyText(value) });
  };
  return html`
    <div class="row">
      <input class="grow" readonly aria-label=${label} value=${value} ref=${box} />
      <button type="button" onClick=${copy}>${copied?.value === value ? copied.words : "Copy"}</button>
      ${children}
    </div>
  `;
}
