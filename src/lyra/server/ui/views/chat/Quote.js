import { Icon } from "../../components/Icon.js";
import { Problem } from "../../components/Problem.js";
import { useAction } from "../../lib/action.js";
import { formatDay, speaker } from "../../lib/format.js";
import { patch, path } from "../../lib/http.js";
import { html } from "../../lib/preact.js";
import { chatLink, link } from "../../lib/route.js";
import { visitor } from "../../lib/visitor.js";

const KINDS = { note: "Note", fact: "Fact", document: "Library" };

function sourceOf({ id, kind, text, session_id, position }) {
  if (kind === "note") return [link(["notes", id]), "Open this note"];
  if (session_id) return [chatLink(session_id, position), "Open this in its chat"];
  if (kind === "fact") return [link(["memory", "facts", id]), "Open this fact"];
  return [link(["library"], { q: text.split(/\s+/).slice(0, 12).join(" ") }), "Find this in the library"];
}

export function Quote({ memory }) {
  const { text, at, kind, outdated, muted, title, place } = memory;
  const [run, , error] = useAction();
  const who = title && memory.role === "assistant" ? memory.name || "Assistant" : speaker(memory);
  const named = [who ?? KINDS[kind], title, place].filter(Boolean).join(", ");
  const [to, opens] = sourceOf(memory);

  const toggle = async (name) => {
    const change = { [name]: !memory[name] };
    await patch(path`/api/marks/${memory.id}`, change);
    Object.assign(memory, change); // the memory outlives this view
  };
  const mark = (name, label) => html`
    <button disabled=${visitor.read_only} class="quiet" aria-pressed=${String(!!memory[name])} onClick=${() => run(() => toggle(name))}>
      ${memory[name] && html`<${Icon} name="check" />`}${label}
    </button>
  `;

  return html`
    <figure class="quote ${outdated || muted ? "marked" : ""}">
      <blockquote dir="auto">${text}</blockquote>
      <figcaption>
        <span><a href=${to} title=${opens}>${named}${at && html`, <time datetime=${at}>${formatDay(at)}</time>`}</a></span>
        <span>${mark("outdated", "Outdated")}${mark("muted", "Don't bring this up")}</span>
      </figcaption>
    </figure>
    ${error && html`<${Problem}>${error}<//>`}
  `;
}
