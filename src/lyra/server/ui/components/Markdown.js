import { renderMarkdown } from "../lib/markdown.js";
import { html, useLayoutEffect, useRef } from "../lib/preact.js";

export function Markdown({ text }) {
  const box = useRef();
  useLayoutEffect(() => {
    box.current.replaceChildren(renderMarkdown(text));
  }, [text]);
  return html`<div class="markdown" dir="auto" ref=${box}></div>`;
}
