import { html, render } from "./lib/preact.js";
import { App } from "./shell/App.js";

render(html`<${App} />`, document.getElementById("app"));
