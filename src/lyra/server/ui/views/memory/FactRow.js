import { IconButton } from "../../components/IconButton.js";
import { Problem } from "../../components/Problem.js";
import { useAction } from "../../lib/action.js";
import { formatDay } from "../../lib/format.js";
import { html } from "../../lib/preact.js";
import { visitor } from "../../lib/visitor.js";
import { FactTags } from "./FactTags.js";
import { changeFact, factLink } from "./requests.js";

const bare = (text) => text.toLowerCase().replace(/[\s.!]{1,20}$/, "");

export function FactRow({ fact, onChange }) {
  const [run, , error] = useAction();
  const pin = () => run(() => changeFact(fact.id, { pinned: !fact.pinned }).then(onChange));
  return html`
    <li class="fact-row">
      <div class="grow">
        <a href=${factLink(fact.id)} dir="auto">${fact.text}</a>
        ${fact.quote && bare(fact.quote) !== bare(fact.text) && html`<p class="hint clip" dir="auto">“${fact.quote}”</p>`}
        <p class="row hint"><time datetime=${fact.true_from}>${formatDay(fact.true_from)}</time><${FactTags} fact=${fact} /></p>
      </div>
      <${IconButton} disabled=${visitor.read_only} icon="pin" label="Pin" aria-pressed=${String(fact.pinned)} onClick=${pin} />
      ${error && html`<${Problem} onRetry=${pin}>${error}<//>`}
    </li>
  `;
}
