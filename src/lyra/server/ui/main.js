import { html, render } from "./lib/preact.js";
import { visitor } from "./lib/visitor.js";
import { startWorker } from "./lib/worker.js";
import { Gate } from "./shell/Gate.js";

visitor.start();
render(html`<${Gate} />`, document.getElementById("app"));
startWorker();
