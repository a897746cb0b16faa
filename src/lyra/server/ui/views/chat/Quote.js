import { Icon } from "../../components/Icon.js";
import { Problem } from "../../components/Problem.js";
import { useAction } from "../../lib/action.js";
import { citation } from "../../lib/citation.js";
import { formatDay } from "../../lib/format.js";
import { html } from "../../lib/preact.js";
import { visitor } from "../../lib/visitor.js";
import { mark } from "../memory/requests.js";

export function Quote({ memory }) {
  const { text, at, outdated, muted } = memory;
  const [run, , error] = useAction();
  const [named, to, opens] = citation(memory);

  const toggle = async (name) => {
    const change = { [name]: !memory[name] };
    await mark(memory.id, change);
    Object.assign(memory, change); // the memory outlives this view
  };
  const button = (name, label) => html`
    <button disabled=${visitor.read_only} class="quiet" aria-pressed=${String(!!memory[name])} onClick=${() => run(() => toggle(name))}>
      ${memory[name] && html`<${Icon} name="check" />`}${label}
    </button>
  `;

  return html`
    <figure class="quote ${outdated || muted ? "marked" : ""}">
      <blockquote dir="auto">${text}</blockquote>
      <figcaption>
        <span><a href=${to} title=${opens}>${named}${at && html`, <time datetime=${at}>${formatDay(at)}</time>`}</a></span>
        <span>${button("outdated", "Outdated")}${button("muted", "Don't bring this up")}</span>
      </figcaption>
    </figure>
    ${error && html`<${Problem}>${error}<//>`}
  `;
}
