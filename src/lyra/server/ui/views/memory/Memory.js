import { Icon } from "../../components/Icon.js";
import { html, useState } from "../../lib/preact.js";
import { link, route } from "../../lib/route.js";
import { Page } from "../../shell/Page.js";
import { FactDialog } from "./FactDialog.js";
import { FactPage } from "./FactPage.js";
import { Facts } from "./Facts.js";
import { ForgetDialog } from "./ForgetDialog.js";
import { Graph } from "./Graph.js";
import { Profile } from "./Profile.js";
import { factLink } from "./requests.js";

const TABS = { facts: "Facts", profile: "Profile", graph: "Graph" };

export function Memory({ parts: [part, id], query }) {
  const [dialog, setDialog] = useState(null);
  const [forgettings, setForgettings] = useState(0); // a key, so that nothing forgotten stays in view
  const [note, setNote] = useState(null);
  const tab = Object.hasOwn(TABS, part) ? part : "facts";
  const close = () => setDialog(null);
  const forgotten = (text) => {
    if (id) route.replace(link(["memory"]));
    setNote(text);
    setForgettings(forgettings + 1);
  };

  const tabs = Object.entries(TABS).map(([name, label]) => [label, link(["memory", name !== "facts" && name]), name === tab]);
  const actions = html`
    <button data-writes class="quiet" onClick=${() => setDialog("forget")}>Forget…</button>
    <button data-writes onClick=${() => setDialog("add")}><${Icon} name="plus" />Add a fact</button>
  `;
  const View = { facts: id ? FactPage : Facts, profile: Profile, graph: Graph }[tab];
  return html`
    <${Page} title="Memory" tabs=${tabs} actions=${actions} wide=${tab === "graph"}>
      ${note &&
      html`<div class="notice row" role="status">
        <span class="grow">${note}</span><button class="quiet small" onClick=${() => setNote(null)}>Dismiss</button>
      </div>`}
      <${View} key=${`${forgettings}/${id}`} id=${id} query=${query} onForgotten=${forgotten} />
    <//>
    ${dialog === "add" && html`<${FactDialog} onSaved=${(fact) => route.go(factLink(fact.id))} onClose=${close} />`}
    ${dialog === "forget" && html`<${ForgetDialog} onForgotten=${forgotten} onClose=${close} />`}
  `;
}
