import { Copyable } from "../../components/Copyable.js";
import { Dialog } from "../../components/Dialog.js";
import { html } from "../../lib/preact.js";

export function SecretDialog({ title, token, hint, onClose }) {
  return html`
    <${Dialog} title=${title} onClose=${onClose}>
      <p>${hint} It is shown only this once.</p>
      <${Copyable} label="Token" value=${token} />
    <//>
  `;
}
