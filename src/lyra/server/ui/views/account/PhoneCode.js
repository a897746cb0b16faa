import { Copyable } from "../../components/Copyable.js";
import { Problem } from "../../components/Problem.js";
import { useAction } from "../../lib/action.js";
import { html, useEffect, useState } from "../../lib/preact.js";
import { makeCode } from "./requests.js";

export function PhoneCode({ address }) {
  const [run, busy, error] = useAction();
  const [code, setCode] = useState(null);
  useEffect(() => {
    const timer = code && setTimeout(() => setCode(null), code.seconds * 1000);
    return () => clearTimeout(timer);
  }, [code]);
  const show = () => run(async () => setCode(await makeCode()));

  return html`
    <div class="card account-code">
      ${code && html`<img src=${code.image} alt="QR code that logs your phone in" />`}
      <div class="stack grow">
        <ol class="account-steps">
          <li>Scan the code with your phone's camera. It opens <code>${address}</code>.</li>
          <li>Tap <strong>Log in on this device</strong>.</li>
          <li>In the browser's menu, choose <strong>Add to Home Screen</strong>.</li>
        </ol>
        ${address.startsWith("http:") && html`<p class="hint amber">This address is plain HTTP, so others on the network can read along.</p>`}
        ${code && html`<p class="hint" role="status">It works once, within ${code.seconds / 60} minutes, and logs whoever has it in as you.</p><${Copyable} label="Login link" value=${code.link} />`}
        ${error && html`<${Problem}>${error}<//>`}
        <div><button class=${code ? "" : "primary"} disabled=${busy} onClick=${show}>${code ? "Show a new code" : "Show the code"}</button></div>
      </div>
    </div>
  `;
}
