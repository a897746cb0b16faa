import { Empty } from "../../components/Empty.js";
import { Dialog } from "../../components/Dialog.js";
import { Loaded } from "../../components/Loaded.js";
import { Section } from "../../components/Section.js";
import { get, remove } from "../../lib/http.js";
import { useLoad } from "../../lib/load.js";
import { html, useState } from "../../lib/preact.js";
import { percent } from "../why/words.js";
import { ExperimentDialog } from "./ExperimentDialog.js";

const ADDRESS = "/api/learning/experiment";
const TOO_EARLY = "too early to tell";

export function Experiment() {
  const test = useLoad(() => get(ADDRESS));
  const [open, setOpen] = useState(null);
  const close = () => setOpen(null);
  const [next, label] = test.data?.running ? ["stop", "Stop the test"] : ["start", "Start a test"];
  return html`
    <${Section} title="A/B test" actions=${test.data && html`<button data-writes class="small" onClick=${() => setOpen(next)}>${label}</button>`}>
      <${Loaded} from=${test}>${results}<//>
    <//>
    ${open === "start" && html`<${ExperimentDialog} replacing=${!!test.data.kind} onStarted=${test.reload} onClose=${close} />`}
    ${open === "stop" &&
    html`
      <${Dialog} title="Stop the test?" action="Stop" onSubmit=${() => remove(ADDRESS).then(test.reload)} onClose=${close}>
        <p>Its results stay in view, but it cannot be resumed.</p>
      <//>
    `}
  `;
}

function results({ kind, running, backends, arms, verdict }) {
  if (!kind) return html`<${Empty} icon="chart" title="No test yet">Start one to find out which model you like better. A coin picks who answers, and your thumbs decide.<//>`;
  const name = (arm) => (kind === "mouths" ? arm : arm === "split" ? "Thinking first" : `${backends[0]} alone`);
  const winner = verdict !== TOO_EARLY && arms.reduce((a, b) => (a.win_rate > b.win_rate ? a : b));
  const row = ({ arm, ratings, wins, win_rate: rate, interval: [low, high] }) => html`
    <li>
      <p class="row">
        <strong class="grow">${name(arm)}</strong>
        <span class="hint number">${ratings ? `${wins} of ${ratings} liked: ${percent(rate)}, likely ${percent(low)} to ${percent(high)}` : "No ratings yet"}</span>
      </p>
      <div class="self-track self-range">
        ${ratings > 0 && html`<i style=${{ left: percent(low), width: percent(high - low) }} /><b style=${{ left: percent(rate) }} />`}
      </div>
    </li>
  `;
  return html`
    <div class="card stack">
      <div class="row">
        <h3 class="grow">${winner ? `${name(winner.arm)} is better` : "Too early to tell"}</h3>
        <span class="tag ${running ? "cyan" : ""}">${running ? "Running" : "Stopped"}</span>
      </div>
      <ul class="self-arms">${arms.map(row)}</ul>
      <p class="hint">Each band is a 95% interval. A winner is named once both have 10 ratings and the bands part, so give thumbs both ways.</p>
    </div>
  `;
}
