import { Empty } from "../../components/Empty.js";
import { Loaded } from "../../components/Loaded.js";
import { Section } from "../../components/Section.js";
import { formatWhen } from "../../lib/format.js";
import { get } from "../../lib/http.js";
import { useLoad } from "../../lib/load.js";
import { html, useState } from "../../lib/preact.js";

const [PAGE_SIZE, KEPT] = [25, 500];

export function DreamLog() {
  const [count, setCount] = useState(PAGE_SIZE);
  const lines = useLoad(() => get("/api/dream/log", { limit: Math.min(count + 1, KEPT) }), [count]);
  const row = ({ at, text, topic }) => html`
    <li>
      <span class="grow">${text} ${topic && html`<span class="pink" dir="auto">${topic}</span>`}</span>
      <time class="hint" datetime=${at}>${formatWhen(at)}</time>
    </li>
  `;
  const shown = ({ log }) =>
    log.length
      ? html`
          <ul class="list">${log.slice(0, count).map(row)}</ul>
          ${log.length > count && html`<button class="quiet" onClick=${() => setCount(count + PAGE_SIZE)}>Show earlier dreams</button>`}
        `
      : html`<${Empty} icon="moon" title="No dreams yet">Talk to her over a few days. What she does in the quiet between is listed here.<//>`;
  return html`<${Section} title="Dream log"><${Loaded} from=${lines}>${shown}<//><//>`;
}
