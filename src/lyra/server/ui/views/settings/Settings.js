import { html } from "../../lib/preact.js";
import { link } from "../../lib/route.js";
import { visitor } from "../../lib/visitor.js";
import { Page } from "../../shell/Page.js";
import { Account } from "../account/Account.js";
import { Phone } from "../account/Phone.js";
import { Health } from "./Health.js";
import { Models } from "./Models.js";
import { Notifications } from "./Notifications.js";
import { Privacy } from "./Privacy.js";

const owner = () => visitor.owner;
const writer = () => !visitor.read_only;
const TABS = {
  models: ["Models", Models, owner],
  notifications: ["Notifications", Notifications, writer],
  phone: ["Phone", Phone, writer],
  account: ["Account", Account, () => true],
  privacy: ["Privacy", Privacy, () => true],
  health: ["Health", Health, owner],
};

export function Settings({ parts: [asked] }) {
  const allowed = Object.keys(TABS).filter((name) => TABS[name][2]());
  const open = [asked, "models", "account"].find((name) => allowed.includes(name));
  const tabs = allowed.map((name) => [TABS[name][0], link(["settings", name]), name === open]);
  return html`<${Page} title="Settings" tabs=${tabs}><${TABS[open][1]} /><//>`;
}
