import { Field } from "../../components/Field.js";
import { formatBytes } from "../../lib/format.js";
import { html, useState } from "../../lib/preact.js";
import { ChangeDialog } from "./ChangeDialog.js";
import { chooseBuiltIn } from "./requests.js";

// In the order of the server's offers.
const OFFERS = [
  ["Starter", "Quick on any machine, but unreliable: it often gets things wrong."],
  ["Capable", "Understands what you ask her to do. Needs 8 GB of memory."],
  ["Larger", "Best with 4 cores and 16 GB of memory."],
];

export function downloadSize({ bytes, unconverted_bytes: most, at_hand }) {
  if (at_hand) return "already downloaded";
  return `a ${formatBytes(bytes)} download${most ? ` (${formatBytes(most)} if it must be converted)` : ""}`;
}

export function BuiltInDialog({ embedded, suggested, canTurnOff = true, onSaved, onClose }) {
  const offers = embedded.offers.map((offer, n) => [
    offer.model,
    `${OFFERS[n][0]}, ${downloadSize(offer)}`,
    `${OFFERS[n][1]}${offer.model === embedded.suited ? " Suits this machine." : ""}`,
  ]);
  const choices = [...offers, ["other", "Another model"], ...(canTurnOff ? [["none", "None"]] : [])];
  const now = embedded.model.toLowerCase() === "none" ? (canTurnOff ? "none" : embedded.suited) : embedded.model || embedded.suited;
  const listed = choices.some(([value]) => value === now);
  const [picked, setPicked] = useState(suggested ?? (listed ? now : "other"));
  const [other, setOther] = useState(listed ? "" : now);
  // Left unnamed, the model that suits this machine has the smaller ones to fall back on.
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
