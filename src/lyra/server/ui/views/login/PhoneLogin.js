import { Problem } from "../../components/Problem.js";
import { useAction } from "../../lib/action.js";
import { html } from "../../lib/preact.js";
import { route } from "../../lib/route.js";
import { visitor } from "../../lib/visitor.js";
import { Door } from "./Door.js";

/** It waits for a tap, so that a preview cannot use the code up, nor a link change the account unasked. */
export function PhoneLogin() {
  const [run, busy, error] = useAction();
  const leave = () => route.update({ code: null });
  const accept = async () => {
    await visitor.logIn(route.code).catch((failure) => {
      throw failure.status === 401 ? new Error("This code is used up or too old. Show a new one, and scan that.") : failure;
    });
    location.reload();
  };

  return html`
    <${Door} title="Connect this device">
      <p>${visitor.name ? `You are logged in as ${visitor.name}, and this replaces that login. ` : ""}Go on only if you made this code yourself.</p>
      ${error && html`<${Problem}>${error}<//>`}
      <div class="stack">
        <button class="primary" disabled=${busy} onClick=${() => run(accept)}>Log in on this device</button>
        <button class="quiet" onClick=${leave}>Cancel</button>
      </div>
    <//>
  `;
}
