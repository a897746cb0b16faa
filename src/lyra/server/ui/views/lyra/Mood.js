import { Chart } from "../../components/Chart.js";
import { Dialog } from "../../components/Dialog.js";
import { Empty } from "../../components/Empty.js";
import { Loaded } from "../../components/Loaded.js";
import { Section } from "../../components/Section.js";
import { get, remove } from "../../lib/http.js";
import { useLoad } from "../../lib/load.js";
import { html, useState } from "../../lib/preact.js";
import { chatLink } from "../../lib/route.js";
import { percent } from "../why/words.js";

const SPANS = { 1: "Day", 7: "Week", 30: "Month" };
const GROUPS = { Mood: ["cheer", "energy"], Drives: ["curiosity", "care", "order"] };
const LEVELS = {
  cheer: ["Cheer", "Makes her playful"],
  energy: ["Energy", "Lengthens her replies"],
  curiosity: ["Curiosity", "She follows a thread"],
  care: ["Care", "She goes gently"],
  order: ["Order", "She seeks a next step"],
};

export function Mood() {
  const [days, setDays] = useState("7");
  const [resetting, setResetting] = useState(false);
  const mood = useLoad(() => get("/api/ui/self/mood", { days }), [days]);
  const spans = Object.entries(SPANS).map(
    ([span, label]) => html`<button class="small" aria-pressed=${String(span === days)} onClick=${() => setDays(span)}>${label}</button>`,
  );

  const shown = ({ now, rest, history }) => html`
    <${Section}
      title="Right now"
      hint="What you say moves these. With time, each settles back to its mark."
      actions=${history.length > 0 && html`<button data-writes class="small" onClick=${() => setResetting(true)}>Put at rest</button>`}
    >
      <div class="self-levels">${Object.keys(LEVELS).map((name) => level(name, now[name], rest[name]))}</div>
    <//>
    <${Section} title="Over time" actions=${history.length > 0 && spans}>
      ${history.length
        ? Object.entries(GROUPS).map(([label, names]) => chart(label, names, history))
        : html`<${Empty} icon="chart" title="She is at rest" action=${html`<a class="button" href=${chatLink(null)}>Start a chat</a>`}>Talk to her, and the last 30 days are drawn here.<//>`}
    <//>
  `;

  return html`
    <${Loaded} from=${mood}>${shown}<//>
    ${resetting &&
    html`
      <${Dialog} title="Put her at rest?" action="Reset" danger onSubmit=${() => remove("/api/ui/self/mood").then(mood.reload)} onClose=${() => setResetting(false)}>
        <p>Her mood and drives go back to their marks, and their history is deleted.</p>
      <//>
    `}
  `;
}

function level(name, value, rest) {
  const [label, effect] = LEVELS[name];
  return html`
    <div class="card">
      <p><span>${label}</span><strong class="number">${percent(value)}</strong></p>
      <div class="self-track" role="meter" aria-label=${label} aria-valuenow=${Math.round(value * 100)} aria-valuetext="${percent(value)}; ${percent(rest)} at rest">
        <i style=${{ width: percent(value) }} /><b style=${{ left: percent(rest) }} />
      </div>
      <p class="hint">${effect}</p>
    </div>
  `;
}

function chart(label, names, history) {
  const series = names.map((name) => ({ name: LEVELS[name][0], points: history.map((point) => [Date.parse(point.at), point[name]]) }));
  return html`<div class="card stack"><h3>${label}</h3><${Chart} label=${label} series=${series} kind="line" format=${percent} min=${0} max=${1} /></div>`;
}
