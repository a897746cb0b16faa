import { Icon } from "../../components/Icon.js";
import { Problem } from "../../components/Problem.js";
import { useAction } from "../../lib/action.js";
import { alerts } from "../../lib/alerts.js";
import { nudges } from "../../lib/nudges.js";
import { html } from "../../lib/preact.js";
import { useStore } from "../../lib/store.js";

const STATES = {
  on: "Notifications are on. They come while Lyra is open in a tab or as an app.",
  off: "Get a notification when a reminder comes up while you are in another window.",
  blocked: "This browser blocks Lyra's notifications. Allow them in its site settings, then reload.",
  unsupported: "Notifications need HTTPS or localhost and, on an iPhone, Lyra on the home screen.",
};

/** As an `offer`, it shows only while there is something to turn on. */
export function BrowserAlerts({ offer }) {
  useStore(alerts);
  const [run, , error] = useAction();
  const { state } = alerts;
  if (offer && state !== "off") return null;
  const toggle = async () => (state === "on" ? alerts.turnOff() : alerts.turnOn(nudges.items));

  return html`
    <div class="card row today-alerts">
      <${Icon} name="bell" />
      <p class="grow hint" role="status">${STATES[state]}</p>
      ${["on", "off"].includes(state) && html`<button class="small" onClick=${() => run(toggle)}>Turn ${state === "on" ? "off" : "on"} notifications</button>`}
      ${error && html`<${Problem}>${error}<//>`}
    </div>
  `;
}
