import { Dialog } from "../../components/Dialog.js";
import { Empty } from "../../components/Empty.js";
import { Loaded } from "../../components/Loaded.js";
import { Section } from "../../components/Section.js";
import { get, remove } from "../../lib/http.js";
import { useLoad } from "../../lib/load.js";
import { html, useState } from "../../lib/preact.js";
import { MANNERS, MOMENTS, signed } from "../why/words.js";

const MOST_DEPTH = 0.3;

export function Learned() {
  const learned = useLoad(() => get("/api/learning"));
  const [resetting, setResetting] = useState(false);
  const count = learned.data?.lessons;
  return html`
    <${Section}
      title="What she has learned"
      hint=${count > 0 && `From ${count === 1 ? "one rating or reaction" : `${count.toLocaleString()} ratings and reactions`} of yours.`}
      actions=${count > 0 && html`<button data-writes class="small" onClick=${() => setResetting(true)}>Reset learning</button>`}
    >
      <${Loaded} from=${learned}>${lessons}<//>
    <//>
    ${resetting &&
    html`
      <${Dialog} title="Reset what she has learned?" action="Reset" danger onSubmit=${() => remove("/api/learning").then(learned.reload)} onClose=${() => setResetting(false)}>
        <p>She goes back to her own manner, length and depth. What she remembers stays, and replies keep their thumbs.</p>
      <//>
    `}
  `;
}

function lessons({ lessons: count, registers, verbosity, path, memories }) {
  if (!count) return html`<${Empty} icon="up" title="Nothing yet">Give a reply a thumb, or tell her “too long” or “more detail”, and she adjusts.<//>`;
  const worth = Object.values(memories);
  const [up, down] = [worth.filter((value) => value > 0).length, worth.filter((value) => value < 0).length];
  const manners = ([kind, weights]) => html`
    <div class="card stack">
      <h3>${MOMENTS[kind] ?? kind}</h3>
      <ul class="self-leanings">
        ${Object.entries(weights)
          .sort(([, a], [, b]) => b - a)
          .map(([name, weight]) => leaning(MANNERS[name] ?? name, weight, ["Less", "More"]))}
      </ul>
    </div>
  `;
  return html`
    <div class="card stack">
      <h3>In any talk</h3>
      <ul class="self-leanings">
        ${leaning("Replies", verbosity, ["Shorter", "Longer"])} ${leaning("Thinking", path, ["Quicker", "Deeper"], MOST_DEPTH)}
      </ul>
      ${up + down > 0 && html`<p class="hint">Memories that come to mind more readily: ${up}. Less readily: ${down}.</p>`}
    </div>
    <div class="self-pair">${Object.entries(registers).map(manners)}</div>
  `;
}

function leaning(name, weight, [less, more], bound = 1) {
  const half = (50 * Math.abs(weight)) / bound;
  return html`
    <li>
      <span>${name}</span>
      <span class="self-track"><i class=${weight < 0 ? "less" : ""} style=${{ left: `${weight < 0 ? 50 - half : 50}%`, width: `${half}%` }} /><b /></span>
      <span class="hint number">${weight ? `${weight < 0 ? less : more} ${signed(weight)}` : "No change"}</span>
    </li>
  `;
}
