import { Empty } from "../../components/Empty.js";
import { Loaded } from "../../components/Loaded.js";
import { Section } from "../../components/Section.js";
import { useLoad } from "../../lib/load.js";
import { html } from "../../lib/preact.js";
import { FactRow } from "./FactRow.js";
import { Narrative } from "./Narrative.js";
import { getProfile } from "./requests.js";

export function Profile() {
  const profile = useLoad(getProfile);
  return html`
    <${Narrative} />
    <${Section} title="Always in mind" hint="In every chat, as room allows: what matters for your health, what you pinned, and what you often say.">
      <${Loaded} from=${profile}>
        ${(facts) =>
          facts.length
            ? html`<ul class="list">${facts.map((fact) => html`<${FactRow} key=${fact.id} fact=${fact} onChange=${profile.reload} />`)}</ul>`
            : html`<${Empty} icon="pin" title="Nothing here yet">Pin the <a href="#/memory">facts</a> that she should never miss.<//>`}
      <//>
    <//>
  `;
}
