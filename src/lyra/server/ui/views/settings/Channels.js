import { Dialog } from "../../components/Dialog.js";
import { Field } from "../../components/Field.js";
import { Loaded } from "../../components/Loaded.js";
import { Section } from "../../components/Section.js";
import { get, post } from "../../lib/http.js";
import { useLoad } from "../../lib/load.js";
import { html, useState } from "../../lib/preact.js";
import { ChannelRow } from "./ChannelRow.js";

const EXAMPLES = [
  ["ntfy", "ntfys://HOST/TOPIC"],
  ["Telegram", "tgram://BOT_TOKEN/CHAT_ID"],
  ["Mail", "mailtos://USER:PASSWORD@DOMAIN"],
  ["Webhook", "jsons://HOST/PATH"],
];

export function Channels() {
  const loaded = useLoad(() => get("/api/channels"));
  const [adding, setAdding] = useState(false);
  const add = (form) => post("/api/channels", { url: form.get("url") }).then(loaded.reload);

  return html`
    <${Section} title="Channels" hint="A channel reaches you while this page is closed." actions=${html`<button class="small" onClick=${() => setAdding(true)}>Add a channel</button>`}>
      <${Loaded} from=${loaded}>
        ${({ channels }) =>
          channels.length
            ? html`<ul class="list">${channels.map((channel) => html`<${ChannelRow} key=${channel.id} channel=${channel} onChange=${loaded.reload} />`)}</ul>`
            : html`<p class="notice">None yet. Add ntfy, Telegram or mail to get reminders on your phone.</p>`}
      <//>
      ${adding &&
      html`
        <${Dialog} title="Add a channel" action="Add" onSubmit=${add} onClose=${() => setAdding(false)}>
          <${Field} label="Address" hint="Any address that Apprise knows. It holds a secret, so it is never shown again.">
            <input name="url" required maxlength="2000" autocomplete="off" autocapitalize="off" spellcheck=${false} />
          <//>
          <dl class="channel-examples hint">${EXAMPLES.map(([name, url]) => html`<dt>${name}</dt><dd><code>${url}</code></dd>`)}</dl>
        <//>
      `}
    <//>
  `;
}
