import { get } from "../../lib/http.js";
import { useLoad } from "../../lib/load.js";
import { html } from "../../lib/preact.js";
import { link } from "../../lib/route.js";

// By cheer, then by energy: low, middling, high.
const WORDS = [
  ["Subdued", "Serious", "Intent"],
  ["Quiet", "Calm", "Alert"],
  ["Content", "Cheerful", "Bright"],
];
const band = (level) => (level < 0.42 ? 0 : level > 0.62 ? 2 : 1);

/** Read again after each turn. If that fails it is left out: the banner reports an outage. */
export function Mood({ turns }) {
  const mood = useLoad(() => get("/api/self"), [turns]).data?.mood;
  if (!mood) return null;
  const word = WORDS[band(mood.cheer)][band(mood.energy)];
  return html`
    <a class="tag chat-mood ${band(mood.cheer) ? "" : "low"}" href=${link(["lyra", "mood"])} title="Her mood" aria-label="Her mood: ${word}">${word}</a>
  `;
}
