import { Field } from "../../components/Field.js";
import { formatBytes } from "../../lib/format.js";
import { html, useState } from "../../lib/preact.js";
import { ChangeDialog } from "./ChangeDialog.js";
import { chooseBuiltIn } from "./requests.js";

const OFFERS = [
  ["Starter", "Quick on any machine, but it often gets things wrong."],
  ["Capable", "Best with 4 cores and 16 GB of memory."],
];

export function BuiltInDialog({ embedded, canTurnOff = true, onSaved, onClose }) {
  const offers = embedded.offers.map(({ model, bytes, at_hand }, n) => [
    model,
    `${OFFERS[n][0]}, ${at_hand ? "already downloaded" : `a ${formatBytes(bytes)} download`}`,
    `${OFFERS[n][1]}${model === embedded.suited ? " Suits this machine." : ""}`,
  ]);
  const choices = [...offers, ["other", "Another model"], ...(canTurnOff ? [["none", "None"]] : [])];
  const now = embedded.model.toLowerCase() === "none" ? (canTurnOff ? "none" : embedded.suited) : embedded.model || embedded.suited;
  const listed = choices.some(([value]) => value === now);
  const [picked, setPicked] = useState(listed ? now : "other");
  const [other, setOther] = useState(listed ? "" : now);
  // Left unnamed, the model that suits this machine has the starter to fall back on.
  const model = { other, [embedded.suited]: "" }[picked] ?? picked;

  return html`
    <${ChangeDialog} title="Built-in model" action="Use this" values=${model} save=${(consent) => chooseBuiltIn(model, consent)} onSaved=${onSaved} onClose=${onClose}>
      <div class="stack" role="radiogroup" aria-label="Model">
        ${choices.map(
          ([value, label, hint]) => html`
            <label class="radio">
              <input type="radio" name="model" checked=${picked === value} onChange=${() => setPicked(value)} />
              <span>${label}${hint && html`<span class="hint">${hint}</span>`}</span>
            </label>
          `,
        )}
      </div>
      ${picked === "other" &&
      html`
        <${Field} label="Hugging Face name or GGUF file">
          <input required spellcheck=${false} placeholder="owner/model" value=${other} onInput=${({ target }) => setOther(target.value)} />
        <//>
      `}
    <//>
  `;
}
