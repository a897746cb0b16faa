import { Dialog } from "../../components/Dialog.js";
import { Field } from "../../components/Field.js";
import { Loaded } from "../../components/Loaded.js";
import { get, put } from "../../lib/http.js";
import { useLoad } from "../../lib/load.js";
import { html, useState } from "../../lib/preact.js";
import { link } from "../../lib/route.js";
import { visitor } from "../../lib/visitor.js";

const KINDS = {
  mouths: { label: "Two models", hint: "A coin picks which of them speaks.", slots: ["First model", "Second model"] },
  split: { label: "Thinking first, or one model alone", hint: "Only on questions that she would think about first.", slots: ["The model alone"] },
};

export function ExperimentDialog({ replacing, onStarted, onClose }) {
  const backends = useLoad(() => get("/api/ui/self/backends"));
  const [chosen, setChosen] = useState(null);
  const known = backends.data?.length ?? 0;
  const kind = chosen ?? (known === 1 ? "split" : "mouths");
  const { hint, slots } = KINDS[kind];
  const enough = known >= slots.length;
  const start = (form) => put("/api/learning/experiment", { kind, backends: form.getAll("backend") }).then(onStarted);

  const fields = (every) => html`
    <${Field} label="Compare" hint=${hint}>
      <select value=${kind} onChange=${({ target }) => setChosen(target.value)}>
        ${Object.entries(KINDS).map(([value, { label }]) => html`<option value=${value}>${label}</option>`)}
      </select>
    <//>
    ${enough
      ? slots.map(
          (label, slot) => html`
            <${Field} key=${label} label=${label}>
              <select name="backend">
                ${every.map(({ name, local }, n) => html`<option value=${name} defaultSelected=${n === slot}>${name} (${local ? "local" : "cloud"})</option>`)}
              </select>
            <//>
          `,
        )
      : html`<p>This needs ${known ? "a second" : "a"} model. ${visitor.owner ? html`<a href=${link(["settings", "models"])}>Add one in Settings</a>` : "The owner can add one"}.</p>`}
    ${every.some(({ local }) => !local) && html`<p class="hint amber">A cloud model in the test is sent your messages and the memories that she recalls, except what is local only.</p>`}
    ${replacing && html`<p class="hint">The results of the last test will be replaced.</p>`}
  `;

  return html`
    <${Dialog} title="Start an A/B test" action="Start" disabled=${!enough} onSubmit=${start} onClose=${onClose}>
      <${Loaded} from=${backends}>${fields}<//>
    <//>
  `;
}
