import { Confirm } from "../../components/Confirm.js";
import { formatDay } from "../../lib/format.js";
import { html, useState } from "../../lib/preact.js";
import { visitor } from "../../lib/visitor.js";
import { revokeToken } from "./requests.js";

export function TokenRow({ token: { id, kind, label, read_only: readOnly, project, created_at: made, in_use: inUse }, onChange }) {
  const [asking, setAsking] = useState(false);
  const browser = kind === "login";
  const [name, verb] = browser ? [label || "A browser", "Log out"] : [label || "Unnamed token", "Revoke"];
  const revoke = () => revokeToken(id).then(inUse ? () => visitor.logOut() : onChange);
  let consequence = browser ? "It will need a token to get in again." : "Programs that use it stop working, and browsers that logged in with it are logged out.";
  if (inUse) consequence += ` That includes this one: with no other token, run “lyra user token ${visitor.name}” on her machine to get back in.`;

  return html`
    <li>
      <div class="grow"><bdi>${name}</bdi><p class="hint">${browser ? "Since" : "Made"} ${formatDay(made)}${project && html` · only <bdi>${project}</bdi>`}</p></div>
      ${readOnly && html`<span class="tag amber">Read-only</span>`}
      ${inUse && html`<span class="tag cyan">${browser ? "This browser" : "Used here"}</span>`}
      ${!(browser && inUse) && html`<button class="small" aria-label="${verb} ${name}" onClick=${() => setAsking(true)}>${verb}</button>`}
      ${asking && html`<${Confirm} title="${verb} ${name}?" action=${verb} text=${consequence} onSubmit=${revoke} onClose=${() => setAsking(false)} />`}
    </li>
  `;
}
