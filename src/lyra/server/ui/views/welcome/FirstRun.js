import { Loaded } from "../../components/Loaded.js";
import { Problem } from "../../components/Problem.js";
import { useAction } from "../../lib/action.js";
import { post } from "../../lib/http.js";
import { html } from "../../lib/preact.js";
import { chatLink, route } from "../../lib/route.js";
import { visitor } from "../../lib/visitor.js";
import { Page } from "../../shell/Page.js";
import { useSettings } from "../settings/requests.js";
import { FirstMemory } from "./FirstMemory.js";
import { ModelOffer } from "./ModelOffer.js";

function ModelStep() {
  return html`<${Loaded} from=${useSettings()}>${(settings) => html`<${ModelOffer} settings=${settings} />`}<//>`;
}

export function FirstRun() {
  const [run, busy, error] = useAction();
  const leave = (sessionId) =>
    run(async () => {
      if (!visitor.read_only) await post("/api/ui/welcome");
      route.go(chatLink(sessionId));
    });

  return html`
    <${Page} title="Welcome" actions=${html`<button class="quiet" disabled=${busy} onClick=${() => leave(null)}>Skip</button>`}>
      ${error && html`<${Problem}>${error}<//>`}
      <div class="first-run-hello">
        <img src="/ui/icon.svg" alt="" width="56" height="56" />
        <div>
          <h2>Hello, I'm Lyra.</h2>
          <p>I remember what you tell me, in your own words, and bring it up when it matters.</p>
        </div>
      </div>
      ${visitor.owner && html`<${ModelStep} />`}
      ${!visitor.read_only && html`<${FirstMemory} onDone=${leave} />`}
    <//>
  `;
}
