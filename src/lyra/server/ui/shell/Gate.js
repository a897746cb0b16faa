import { Problem } from "../components/Problem.js";
import { html } from "../lib/preact.js";
import { route } from "../lib/route.js";
import { useStore } from "../lib/store.js";
import { visitor } from "../lib/visitor.js";
import { Door } from "../views/login/Door.js";
import { Login } from "../views/login/Login.js";
import { PhoneLogin } from "../views/login/PhoneLogin.js";
import { App } from "./App.js";

/** The app, and with it every request, waits until the visitor is let in. */
export function Gate() {
  useStore(visitor);
  useStore(route);
  if (!visitor.known) return visitor.error && html`<${Door} title="Lyra"><${Problem} onRetry=${() => visitor.check()}>${visitor.error}<//><//>`;
  if (route.code) return html`<${PhoneLogin} key=${route.code} />`;
  return visitor.name ? html`<${App} />` : html`<${Login} />`;
}
