import { Copyable } from "../../components/Copyable.js";
import { Field } from "../../components/Field.js";
import { Problem } from "../../components/Problem.js";
import { Section } from "../../components/Section.js";
import { useAction } from "../../lib/action.js";
import { html, useState } from "../../lib/preact.js";
import { link } from "../../lib/route.js";
import { connectNtfy } from "./requests.js";

export function Ntfy({ topic }) {
  const [run, busy, error] = useAction();
  const [sent, setSent] = useState(false);
  const submit = (event) => {
    event.preventDefault();
    setSent(false);
    run(() => connectNtfy(new FormData(event.target).get("server"), topic).then(() => setSent(true)));
  };

  return html`
    <${Section} title="Reminders on your phone" hint="The free ntfy app shows them while Lyra's page is closed.">
      <form class="card stack" onSubmit=${submit}>
        <p>Install ntfy, and subscribe to this topic. Keep it to yourself: whoever knows it can read your reminders.</p>
        <${Copyable} label="Topic" value=${topic} />
        <${Field} label="ntfy server" hint="The app uses https://ntfy.sh unless you run your own. That server sees each reminder's text.">
          <input name="server" type="url" required maxlength="300" placeholder="https://ntfy.sh" autocapitalize="off" spellcheck=${false} />
        <//>
        ${error && html`<${Problem}>${error}<//>`}
        <div class="row">
          <button disabled=${busy}>Send a test and save</button>
          <p class="hint grow" role="status">
            ${busy ? "Sending…" : sent && html`Test sent. Reminders now go there; manage it under <a href=${link(["settings", "notifications"])}>Notifications</a>.`}
          </p>
        </div>
      </form>
    <//>
  `;
}
