// Model output is untrusted. Raw HTML stays text, and an image becomes a link, because merely
// loading one could carry memories away in its address. DOMPurify and the CSP back this up.
import DOMPurify from "../vendor/dompurify.js";
import MarkdownIt from "../vendor/markdown-it.js";

const SAFE_LINK = /^(?:https?:\/\/|mailto:)/i;

const ALLOWED = {
  ALLOWED_TAGS: "a blockquote br code em h1 h2 h3 h4 h5 h6 hr li ol p pre s strong table tbody td th thead tr ul".split(" "),
  ALLOWED_ATTR: ["align", "class", "href", "start"], // the only class made is a code block's language-…
  ALLOW_ARIA_ATTR: false,
  ALLOW_DATA_ATTR: false,
  RETURN_DOM_FRAGMENT: true,
};

const markdown = new MarkdownIt({ html: false, breaks: true, linkify: true });
const { escapeHtml } = markdown.utils;

markdown.validateLink = (url) => SAFE_LINK.test(url);
// File names such as setup.py and README.md are not web addresses.
markdown.linkify.set({ fuzzyLink: false });

markdown.renderer.rules.image = (tokens, index) => {
  const image = tokens[index];
  const label = image.content ? `Image: ${image.content}` : "Image";
  return `<a href="${escapeHtml(image.attrGet("src"))}">${escapeHtml(label)}</a>`;
};

// markdown-it aligns table cells with a style attribute, which the CSP forbids.
markdown.core.ruler.push("align_cells", ({ tokens }) => {
  for (const token of tokens) {
    const style = token.attrGet("style");
    if (style) token.attrs = [["align", style.replace("text-align:", "")]];
  }
});

export function renderMarkdown(text) {
  const fragment = DOMPurify.sanitize(markdown.render(text), ALLOWED);
  for (const link of fragment.querySelectorAll("a")) {
    Object.assign(link, { target: "_blank", rel: "noopener noreferrer", title: link.href });
  }
  // These scroll sideways, so the keyboard must be able to reach them.
  for (const wide of fragment.querySelectorAll("pre, table")) wide.tabIndex = 0;
  return fragment;
}
