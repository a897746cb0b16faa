import { html, useState } from "../../lib/preact.js";
import { IconButton } from "../../components/IconButton.js";
import { Problem } from "../../components/Problem.js";
import { visitor } from "../../lib/visitor.js";
import { rateTurn } from "./requests.js";

/** Pressing the chosen thumb again takes the rating back. */
export function Thumbs({ message }) {
  const [rating, setRating] = useState(message.rating ?? null);
  const [error, setError] = useState(null);

  const press = (value) => {
    const next = value === rating ? null : value;
    setError(null);
    rateTurn(message.turn_id, next).then(
      () => setRating((message.rating = next)), // the message outlives this view
      (failure) => setError(failure.message),
    );
  };
  const thumb = (value, icon, label) =>
    html`<${IconButton} disabled=${visitor.read_only} icon=${icon} label=${label} aria-pressed=${String(rating === value)} onClick=${() => press(value)} />`;

  return html`
    ${thumb(1, "up", "Good reply")}${thumb(-1, "down", "Bad reply")}
    ${error && html`<${Problem}>${error}<//>`}
  `;
}
