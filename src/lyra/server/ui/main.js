import { html, render } from "./lib/preact.js";
import { startWorker } from "./lib/worker.js";
import { App } from "./shell/App.js";

render(html`<${App} />`, document.getElementById("app"));
startWorker();
