import { App } from "./components/App.js";
import { html, render } from "./lib/preact.js";

render(html`<${App} />`, document.getElementById("app"));
