import { html } from "../../lib/preact.js";
import { Ledger } from "./Ledger.js";
import { LedgerList } from "./LedgerList.js";
import { Notebook } from "./Notebook.js";

export function Ledgers({ parts: [id] }) {
  return html`<${Notebook} tab="Ledgers">${id ? html`<${Ledger} key=${id} id=${id} />` : html`<${LedgerList} />`}<//>`;
}
