import { Empty } from "../../components/Empty.js";
import { Paged, useFirst } from "../../components/Paged.js";
import { Section } from "../../components/Section.js";
import { formatWhen } from "../../lib/format.js";
import { get } from "../../lib/http.js";
import { html } from "../../lib/preact.js";

const HOW_MANY = { step: 25, most: 500 };

export function DreamLog() {
  const lines = useFirst((limit) => get("/api/dream/log", { limit }), "log", HOW_MANY);
  const row = ({ at, text, topic }) => html`
    <li>
      <span class="grow">${text} ${topic && html`<span class="pink" dir="auto">${topic}</span>`}</span>
      <time class="hint" datetime=${at}>${formatWhen(at)}</time>
    </li>
  `;
  const empty = html`<${Empty} icon="moon" title="No dreams yet">Talk to her over a few days. What she does in the quiet between is listed here.<//>`;
  return html`<${Section} title="Dream log"><${Paged} from=${lines} empty=${empty}>${row}<//><//>`;
}
