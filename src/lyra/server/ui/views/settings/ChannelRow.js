import { Dialog } from "../../components/Dialog.js";
import { IconButton } from "../../components/IconButton.js";
import { Problem } from "../../components/Problem.js";
import { useAction } from "../../lib/action.js";
import { path, post, remove } from "../../lib/http.js";
import { html, useState } from "../../lib/preact.js";

const NAMES = { ntfy: "ntfy", tgram: "Telegram", mailto: "Mail", json: "Webhook", discord: "Discord", slack: "Slack" };

export function ChannelRow({ channel: { id, url, fixed }, onChange }) {
  const [run, busy, error] = useAction();
  const [sent, setSent] = useState(false);
  const [removing, setRemoving] = useState(false);
  const name = NAMES[url.replace(/s?:.*/, "")] ?? "Channel";
  const test = async () => {
    setSent(false);
    await post(path`/api/channels/${id}/test`);
    setSent(true);
  };

  return html`
    <li>
      <span class="grow">${name} <code class="hint">${url}</code></span>
      <span class="hint" role="status">${busy ? "Sending…" : sent && "Test sent"}</span>
      ${fixed && html`<span class="tag">Set by LYRA_NOTIFY</span>`}
      <button class="small" disabled=${busy} onClick=${() => run(test)}>Send a test</button>
      ${!fixed && html`<${IconButton} icon="delete" label="Remove ${name}" onClick=${() => setRemoving(true)} />`}
      ${error && html`<${Problem}>${error}<//>`}
      ${removing &&
      html`
        <${Dialog} title="Remove this channel?" action="Remove" danger onSubmit=${() => remove(path`/api/channels/${id}`).then(onChange)} onClose=${() => setRemoving(false)}>
          <p>Reminders will stop going to <code>${url}</code></p>
        <//>
      `}
    </li>
  `;
}
