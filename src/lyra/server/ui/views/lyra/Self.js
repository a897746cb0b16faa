import { html } from "../../lib/preact.js";
import { link } from "../../lib/route.js";
import { Page } from "../../shell/Page.js";
import { Dreams } from "./Dreams.js";
import { Experiment } from "./Experiment.js";
import { Learned } from "./Learned.js";
import { Modes } from "./Modes.js";
import { Mood } from "./Mood.js";
import { Persona } from "./Persona.js";

const TABS = {
  persona: ["Persona", [Persona, Modes]],
  mood: ["Mood", [Mood]],
  learning: ["Learning", [Learned, Experiment]],
  dreams: ["Dreams", [Dreams]],
};

export function Self({ parts: [asked] }) {
  const open = Object.hasOwn(TABS, asked) ? asked : "persona";
  const tabs = Object.entries(TABS).map(([name, [label]]) => [label, link(["lyra", name]), name === open]);
  return html`<${Page} title="Lyra" tabs=${tabs}>${TABS[open][1].map((Part) => html`<${Part} />`)}<//>`;
}
