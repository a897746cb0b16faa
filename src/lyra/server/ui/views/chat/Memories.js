import { get, path } from "../../lib/http.js";
import { html, useEffect, useState } from "../../lib/preact.js";
import { Problem } from "../../components/Problem.js";
import { Quote } from "./Quote.js";

// More than a few quotes would push the reply out of view.
const FEW = 3;

/** What a reply drew on. A live reply brings `recalled`; for an older one it is fetched on opening. */
export function Memories({ turnId, recalled, openAtFirst }) {
  const [chosen, setChosen] = useState(null);
  const [fetched, setFetched] = useState(null);
  const [error, setError] = useState(null);
  const [shown, setShown] = useState(FEW);
  const memories = recalled ?? fetched;
  const open = chosen ?? openAtFirst;

  const load = () => {
    setError(null);
    get(path`/api/turns/${turnId}`).then(
      (turn) => setFetched(turn.recalled),
      (failure) => setError(failure.message),
    );
  };

  useEffect(() => {
    if (open && !memories) load();
  }, [open]);

  if (memories?.length === 0 && chosen === null) return null;
  return html`
    <aside class="memories" aria-label="Memories">
      <button class="disclosure" aria-expanded=${String(open)} onClick=${() => setChosen(!open)}>
        ${memories?.length ? `Recalled · ${memories.length}` : "Recalled"}
      </button>
      ${open && memories?.slice(0, shown).map((memory) => html`<${Quote} key=${memory.id} memory=${memory} />`)}
      ${open &&
      memories?.length > shown &&
      html`<button class="quiet" onClick=${() => setShown(Infinity)}>Show ${memories.length - shown} more</button>`}
      ${open && memories?.length === 0 && html`<p class="hint">What this reply drew on has since been removed.</p>`}
      ${open && error && html`<${Problem} onRetry=${load}>${error}<//>`}
    </aside>
  `;
}
