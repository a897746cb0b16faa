import { Dialog } from "../../components/Dialog.js";
import { Empty } from "../../components/Empty.js";
import { Field } from "../../components/Field.js";
import { Loaded } from "../../components/Loaded.js";
import { Section } from "../../components/Section.js";
import { formatDay } from "../../lib/format.js";
import { useLoad } from "../../lib/load.js";
import { html, useState } from "../../lib/preact.js";
import { dropNarrative, getDream, writeNarrative } from "./requests.js";

const LONGEST = 800;

export function Narrative() {
  const dream = useLoad(getDream);
  const [draft, setDraft] = useState(null);
  const [dropping, setDropping] = useState(false);
  const story = dream.data?.narrative;
  const yours = story?.made_by === "user";

  const told = () => html`
    <div class="card stack">
      <p class="narrative" dir="auto">${story.text}</p>
      <div class="row">
        <span class="hint narrative-by">${yours ? "Written by you" : "Written by Lyra"} · ${formatDay(story.at)}</span>
        ${yours && html`<button data-writes class="quiet small" onClick=${() => setDropping(true)}>Let her write it</button>`}
        <button data-writes class="small" onClick=${() => setDraft(story.text)}>Edit</button>
      </div>
      ${story.withheld && html`<p class="hint amber">She is not using this: it rests on something outdated, or not to be brought up.</p>`}
      ${story.sources.length > 0 &&
      html`<details>
        <summary class="hint">What it rests on</summary>
        ${story.sources.map(({ quote, at }) => html`<p class="quotation narrative-source" dir="auto">${quote} <span class="hint">${formatDay(at)}</span></p>`)}
      </details>`}
    </div>
  `;
  const untold = html`
    <${Empty} icon="moon" title="No story yet" action=${html`<button data-writes onClick=${() => setDraft("")}>Write it yourself</button>`}>
      She writes one once you have told her about yourself on three different days.
    <//>
  `;
  return html`
    <${Section} title="Your story so far">
      <${Loaded} from=${dream}>${() => (story ? told() : untold)}<//>
      ${dream.data?.enabled === false && html`<p class="hint amber">Dreaming is off, so she neither writes nor uses a story. Turn it on under <a href="#/lyra/dreams">Dreams</a>.</p>`}
      ${draft !== null &&
      html`<${Dialog} title="Your story so far" action="Save" wide disabled=${!draft.trim()} onSubmit=${() => writeNarrative(draft).then(dream.reload)} onClose=${() => setDraft(null)}>
        <${Field} label="Story" hint=${`${draft.length} of ${LONGEST} characters. She never overwrites what you write.`}>
          <textarea rows="8" dir="auto" maxlength=${LONGEST} value=${draft} onInput=${(event) => setDraft(event.target.value)} />
        <//>
      <//>`}
      ${dropping &&
      html`<${Dialog} title="Let her write it?" action="Delete my version" danger onSubmit=${() => dropNarrative().then(dream.reload)} onClose=${() => setDropping(false)}>
        <p>Your version is deleted, and she writes a new one when she next dreams.</p>
      <//>`}
    <//>
  `;
}
