import { Loaded } from "../../components/Loaded.js";
import { Problem } from "../../components/Problem.js";
import { Section } from "../../components/Section.js";
import { useAction } from "../../lib/action.js";
import { useLoad } from "../../lib/load.js";
import { html, useEffect } from "../../lib/preact.js";
import { confirmFact, factLink, mark } from "../memory/requests.js";
import { toReview } from "./requests.js";

const POLL_MS = 2_000;

/** `contents` changes when the library does. */
export function Review({ contents }) {
  const review = useLoad(toReview, [contents]);
  const [run, busy, error] = useAction();
  const answer = (request) => run(() => request.then(review.reload));

  // Facts are drawn from an import after it is in. A list in view is left still.
  useEffect(() => {
    if (review.data?.facts.length !== 0) return;
    const timer = setTimeout(review.reload, POLL_MS);
    return () => clearTimeout(timer);
  }, [review.data]);

  const row = ({ id, text, as_of, critical }) => html`
    <li key=${id} class="fact-row">
      <div class="grow">
        <a href=${factLink(id)} dir="auto">${text}</a>
        <p class="row hint">As of ${as_of}${critical && html`<span class="tag pink">Health and safety</span>`}</p>
      </div>
      <div data-writes class="row tight">
        <button class="small" disabled=${busy} onClick=${() => answer(confirmFact(id))}>Still true</button>
        <button class="small quiet" disabled=${busy} onClick=${() => answer(mark(id, { outdated: true }))}>No longer</button>
      </div>
    </li>
  `;
  const asked = (facts) => html`
    <p class="hint">She treats these as old news until you confirm them, allergies included.</p>
    <ul class="list">${facts.map(row)}</ul>
  `;
  return html`
    <${Section} title="Is this still true?">
      ${error && html`<${Problem}>${error}<//>`}
      <${Loaded} from=${review}>
        ${({ facts }) => (facts.length ? asked(facts) : html`<p class="hint">Nothing to review. Facts that she finds in your imports appear here.</p>`)}
      <//>
    <//>
  `;
}
