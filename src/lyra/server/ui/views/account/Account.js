import { Confirm } from "../../components/Confirm.js";
import { Section } from "../../components/Section.js";
import { html, useState } from "../../lib/preact.js";
import { useStore } from "../../lib/store.js";
import { visitor } from "../../lib/visitor.js";
import { People } from "./People.js";
import { Tokens } from "./Tokens.js";

export function Account() {
  useStore(visitor);
  const [leaving, setLeaving] = useState(false);
  const { name, owner, read_only: readOnly, logged_in: loggedIn } = visitor;

  return html`
    <${Section} title="You">
      <div class="card row">
        <div class="grow">
          <p class="row"><strong dir="auto">${name}</strong>${owner && html`<span class="tag cyan">Owner</span>`}${readOnly && html`<span class="tag amber">Read-only</span>`}</p>
          ${!loggedIn && html`<p class="hint">No login is needed while Lyra is yours alone, and only on this machine.</p>`}
        </div>
        ${loggedIn && html`<button onClick=${() => setLeaving(true)}>Log out</button>`}
      </div>
      ${leaving && html`<${Confirm} title="Log out?" action="Log out" text="Unsent drafts in this browser are cleared. You will need your token to come back." onSubmit=${() => visitor.logOut()} onClose=${() => setLeaving(false)} />`}
    <//>
    ${!readOnly && html`<${Tokens} />`} ${owner && html`<${People} />`}
  `;
}
