import { Empty } from "../../components/Empty.js";
import { Paged, usePages } from "../../components/Paged.js";
import { Search } from "../../components/Search.js";
import { Section } from "../../components/Section.js";
import { useSettled } from "../../lib/load.js";
import { html, useState } from "../../lib/preact.js";
import { FactRow } from "./FactRow.js";
import { Recalled } from "./Recalled.js";
import { listFacts } from "./requests.js";

// A filter's label, and what to say when it finds nothing.
const FILTERS = {
  current: ["Current"],
  pinned: ["Pinned", "Nothing is pinned. Pin a fact to have her keep it in mind in every chat."],
  muted: ["Not brought up", "Open a fact and choose “Don’t bring this up” to keep her from mentioning it."],
  ended: ["Outdated", "Nothing is outdated. Open a fact to mark it as no longer true."],
  all: ["All"],
};

// Kept for the way back from a fact. Not in the address, which enters the browser's history.
const last = { words: "", show: "current" };

export function Facts({ onForgotten }) {
  const [words, setWords] = useState(last.words);
  const [show, setShow] = useState(last.show);
  Object.assign(last, { words, show });
  const q = useSettled(words.trim());
  const facts = usePages((cursor) => listFacts({ q, show, cursor, limit: q ? 8 : 30 }), "facts", [q, show]);

  const why = q ? "No fact here has those words." : FILTERS[show][1];
  const empty = why
    ? html`<p class="hint">${why}</p>`
    : html`<${Empty} icon="memory" title="No facts yet">
        Tell her about yourself in a <a href="#/chat">chat</a>, add a fact, or bring your past chats into the <a href="#/library">library</a>.
      <//>`;
  return html`
    <div class="stack">
      <${Search} label="Search her memory" value=${words} onInput=${setWords} />
      <div class="memory-filters" role="group" aria-label="Which facts">
        ${Object.entries(FILTERS).map(
          ([name, [label]]) => html`<button class="quiet small" aria-pressed=${String(name === show)} onClick=${() => setShow(name)}>${label}</button>`,
        )}
      </div>
    </div>
    <${Section} title="Facts">
      <${Paged} from=${facts} empty=${empty}>${(fact) => html`<${FactRow} key=${fact.id} fact=${fact} onChange=${facts.reload} />`}<//>
    <//>
    ${q && html`<${Recalled} query=${q} onForgotten=${onForgotten} />`}
  `;
}
