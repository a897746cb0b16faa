import { html } from "../../lib/preact.js";
import { link } from "../../lib/route.js";
import { Page } from "../../shell/Page.js";
import { Health } from "./Health.js";
import { Models } from "./Models.js";
import { Notifications } from "./Notifications.js";
import { Privacy } from "./Privacy.js";

const TABS = {
  models: ["Models", Models],
  notifications: ["Notifications", Notifications],
  privacy: ["Privacy", Privacy],
  health: ["Health", Health],
};

export function Settings({ parts: [asked] }) {
  const open = Object.hasOwn(TABS, asked) ? asked : "models";
  const tabs = Object.entries(TABS).map(([name, [label]]) => [label, link(["settings", name]), name === open]);
  return html`<${Page} title="Settings" tabs=${tabs}><${TABS[open][1]} /><//>`;
}
