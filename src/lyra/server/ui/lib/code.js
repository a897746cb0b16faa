// Code blocks: a bar with the language and a copy button, and colours once the highlighter is here.
import DOMPurify from "../vendor/dompurify.js";
import { COPIED_MS, copyText } from "./clipboard.js";

const MOST_COLOURED = 30_000; // characters; more would stall a streaming reply
const SPANS = { ALLOWED_TAGS: ["span"], ALLOWED_ATTR: ["class"], RETURN_DOM_FRAGMENT: true };

const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

export function dressCode(pre) {
  const code = pre.firstElementChild;
  const language = code.className.replace("language-", "");
  const text = code.textContent;
  const button = make("button", { type: "button", className: "quiet small", textContent: "Copy code", ariaLive: "polite" });
  button.onclick = async () => {
    button.textContent = await copyText(text.replace(/\n$/, ""));
    setTimeout(() => (button.textContent = "Copy code"), COPIED_MS);
  };
  const [block, bar] = [make("div", { className: "code-block" }), make("div")];
  bar.append(make("span", { className: "clip", textContent: language }), button);
  pre.replaceWith(block);
  block.append(bar, pre);
  if (language && text.length <= MOST_COLOURED) colour(code, language).catch(() => {}); // it stays plain
}

let highlighter;

async function colour(code, language) {
  highlighter ??= (await import("../vendor/highlight.js")).default;
  if (!highlighter.getLanguage(language)) return;
  code.replaceChildren(DOMPurify.sanitize(highlighter.highlight(code.textContent, { language }).value, SPANS));
}
