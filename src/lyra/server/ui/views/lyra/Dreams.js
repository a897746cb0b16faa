import { Loaded } from "../../components/Loaded.js";
import { Problem } from "../../components/Problem.js";
import { Section } from "../../components/Section.js";
import { Switch } from "../../components/Switch.js";
import { useAction } from "../../lib/action.js";
import { get, patch } from "../../lib/http.js";
import { useLoad } from "../../lib/load.js";
import { html } from "../../lib/preact.js";
import { visitor } from "../../lib/visitor.js";
import { DreamLog } from "./DreamLog.js";
import { Thread } from "./Thread.js";

const NO_THREADS = "None. When you keep coming back to something that you are stuck on, she holds it in mind here.";

export function Dreams() {
  const dream = useLoad(() => get("/api/dream"));
  const [run, , error] = useAction();
  const card = (thread) => html`<${Thread} key=${thread.id} thread=${thread} />`;

  const shown = ({ enabled, daily_calls, calls_today, threads }) => {
    const [open, closed] = [true, false].map((wanted) => threads.filter(({ status }) => (status === "open") === wanted));
    return html`
      <div class="card stack">
        <${Switch}
          disabled=${visitor.read_only}
          label="Let her dream"
          hint=${enabled
            ? `After 45 quiet minutes she tidies her facts and thinks over what is new. Model calls today: ${calls_today} of ${daily_calls}.`
            : "She neither dreams nor uses what she has dreamt."}
          checked=${enabled}
          onChange=${(on) => run(() => patch("/api/dream", { enabled: on }).then(dream.reload))}
        />
        ${error && html`<${Problem}>${error}<//>`}
      </div>
      <${Section} title="Open threads" hint=${!open.length && NO_THREADS}>
        ${open.map(card)}
        ${closed.length > 0 && html`<details class="self-more"><summary class="hint">Closed threads (${closed.length})</summary><div class="stack">${closed.map(card)}</div></details>`}
      <//>
    `;
  };
  return html`<div class="self-sections"><${Loaded} from=${dream}>${shown}<//></div><${DreamLog} />`;
}
