import { html } from "../lib/preact.js";
import { Dialog } from "./Dialog.js";

export function Confirm({ title, text, action = "Delete", children, ...rest }) {
  return html`<${Dialog} title=${title} action=${action} danger ...${rest}><p dir="auto">${text}</p>${children}<//>`;
}
