import { Loaded } from "../../components/Loaded.js";
import { Search } from "../../components/Search.js";
import { useLoad, useSettled } from "../../lib/load.js";
import { html, useState } from "../../lib/preact.js";
import { findNames, nodeLink } from "./requests.js";

export function NameSearch() {
  const [words, setWords] = useState("");
  const q = useSettled(words.trim());
  const found = useLoad(() => (q ? findNames(q) : null), [q]);
  const choice = ({ id, name }) => html`<a class="button small" href=${nodeLink(id)} dir="auto" onClick=${() => setWords("")}>${name}</a>`;
  return html`
    <${Search} label="Find a name" value=${words} onInput=${setWords} />
    ${q &&
    html`<div class="row graph-names" role="status">
      <${Loaded} from=${found}>${(names) => (names.length ? names.map(choice) : html`<span class="hint">She knows no such name.</span>`)}<//>
    </div>`}
  `;
}
