import { Icon } from "../../components/Icon.js";
import { Loaded } from "../../components/Loaded.js";
import { Problem } from "../../components/Problem.js";
import { Switch } from "../../components/Switch.js";
import { useAction } from "../../lib/action.js";
import { useLoad } from "../../lib/load.js";
import { html, useState } from "../../lib/preact.js";
import { visitor } from "../../lib/visitor.js";
import { FactDialog } from "./FactDialog.js";
import { FactTags } from "./FactTags.js";
import { ForgetDialog } from "./ForgetDialog.js";
import { History } from "./History.js";
import { changeFact, confirmFact, getFact, mark, undoFact } from "./requests.js";

export function FactPage({ id, onForgotten }) {
  const loaded = useLoad(() => getFact(id), [id]);
  const [run, busy, error] = useAction();
  const [dialog, setDialog] = useState(null);
  const [asked, setAsked] = useState({}); // a switch shows its new position while that is saved
  const act = (request) => run(() => request.finally(loaded.reload));
  const close = () => setDialog(null);

  const toggle = (name, on, save, label, hint) => {
    const change = async (value) => {
      setAsked((others) => ({ ...others, [name]: value }));
      await act(save(id, { [name]: value }));
      setAsked((others) => ({ ...others, [name]: null }));
    };
    return html`<${Switch} disabled=${visitor.read_only} label=${label} hint=${hint} checked=${asked[name] ?? on} onChange=${change} />`;
  };

  return html`
    <a class="fact-back" href="#/memory"><${Icon} name="back" />All facts</a>
    <${Loaded} from=${loaded}>
      ${(fact) => html`
        <article class="card stack fact-card" aria-busy=${String(busy)}>
          <h2 dir="auto">${fact.text}</h2>
          <p class="row hint"><${FactTags} fact=${fact} /></p>
          <div data-writes class="row">
            ${fact.as_of && html`<button class="primary" disabled=${busy} onClick=${() => act(confirmFact(id))}>Still true</button>`}
            <button onClick=${() => setDialog("edit")}><${Icon} name="rename" />Edit</button>
            <button onClick=${() => setDialog("forget")}><${Icon} name="delete" />Forget</button>
          </div>
          <div class="fact-switches">
            ${toggle("pinned", fact.pinned, changeFact, "Pinned", "In her mind in every chat.")}
            ${toggle("outdated", Boolean(fact.true_until), mark, "Outdated", "Once true, but no longer.")}
            ${toggle("muted", fact.muted, mark, "Don’t bring this up", "Only your search finds it.")}
          </div>
          ${error && html`<${Problem}>${error}<//>`}
        </article>
        <${History} versions=${fact.history} busy=${busy} onUndo=${() => act(undoFact(id))} />
        ${dialog === "edit" && html`<${FactDialog} fact=${fact} onSaved=${loaded.reload} onClose=${close} />`}
        ${dialog === "forget" && html`<${ForgetDialog} id=${id} kind="fact" onForgotten=${onForgotten} onClose=${close} />`}
      `}
    <//>
  `;
}
