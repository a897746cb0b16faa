import { dressCode } from "../lib/code.js";
import { renderMarkdown } from "../lib/markdown.js";
import { html, useLayoutEffect, useRef } from "../lib/preact.js";

export function Markdown({ text }) {
  const box = useRef();
  const before = useRef([]);

  // Blocks that have not changed stay, so a growing reply keeps its selection and its colours.
  useLayoutEffect(() => {
    const blocks = [...renderMarkdown(text).children];
    const sources = blocks.map((block) => block.outerHTML);
    let same = 0;
    while (same < sources.length && sources[same] === before.current[same]) same++;
    before.current = sources;
    const fresh = new DocumentFragment();
    fresh.append(...blocks.slice(same));
    fresh.querySelectorAll("pre").forEach(dressCode);
    while (box.current.children.length > same) box.current.lastElementChild.remove();
    box.current.append(fresh);
  }, [text]);
  return html`<div class="markdown" dir="auto" ref=${box}></div>`;
}
