import { html } from "../../lib/preact.js";
import { link } from "../../lib/route.js";
import { Page } from "../../shell/Page.js";

/** The frame that projects, notes and ledgers share. */
export function Notebook({ tab, children }) {
  const tabs = ["Projects", "Notes", "Ledgers"].map((name) => [name, link([name.toLowerCase()]), name === tab]);
  return html`<${Page} title="Notebook" tabs=${tabs}>${children}<//>`;
}
