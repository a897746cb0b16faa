import { Loaded } from "../../components/Loaded.js";
import { Section } from "../../components/Section.js";
import { useLoad } from "../../lib/load.js";
import { html, useState } from "../../lib/preact.js";
import { visitor } from "../../lib/visitor.js";
import { listTokens } from "./requests.js";
import { SecretDialog } from "./SecretDialog.js";
import { TokenDialog } from "./TokenDialog.js";
import { TokenRow } from "./TokenRow.js";

export function Tokens() {
  const loaded = useLoad(listTokens, [visitor.logged_in]);
  const [making, setMaking] = useState(false);
  const [made, setMade] = useState(null);
  const list = (wanted) => {
    const chosen = (loaded.data ?? []).filter(({ kind }) => kind === wanted);
    return chosen.length > 0 && html`<ul class="list">${chosen.map((token) => html`<${TokenRow} key=${token.id} token=${token} onChange=${loaded.reload} />`)}</ul>`;
  };
  const onMade = (token) => {
    setMaking(false);
    setMade(token);
    loaded.reload();
  };
  const browsers = list("login");

  return html`
    <${Section} title="Tokens" hint="A token lets a program or a browser in as you." actions=${html`<button class="small" onClick=${() => setMaking(true)}>Make a token</button>`}>
      <${Loaded} from=${loaded}>${() => list("token") || html`<p class="notice">None yet. Make one for each program that talks to her.</p>`}<//>
      ${making && html`<${TokenDialog} onMade=${onMade} onClose=${() => setMaking(false)} />`}
      ${made && html`<${SecretDialog} title="Your new token" hint="Give it to a program as its API key, or log in with it." token=${made} onClose=${() => setMade(null)} />`}
    <//>
    <div class="contents">${browsers && html`<${Section} title="Logged-in browsers">${browsers}<//>`}</div>
  `;
}
