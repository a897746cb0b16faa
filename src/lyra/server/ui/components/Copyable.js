import { html, useRef, useState } from "../lib/preact.js";

/** A value to take elsewhere. Its children are more buttons. */
export function Copyable({ label, value, children }) {
  const box = useRef();
  const [copied, setCopied] = useState(null);
  const copy = async () => {
    box.current.select();
    if (navigator.clipboard) await navigator.clipboard.writeText(value).then(() => setCopied(value), () => {});
    else if (document.execCommand("copy")) setCopied(value); // plain HTTP has no clipboard API
  };
  return html`
    <div class="row">
      <input class="grow" readonly aria-label=${label} value=${value} ref=${box} />
      <button type="button" onClick=${copy}>${copied === value ? "Copied" : "Copy"}</button>
      ${children}
    </div>
  `;
}
