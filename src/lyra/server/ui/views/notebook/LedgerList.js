import { Empty } from "../../components/Empty.js";
import { Icon } from "../../components/Icon.js";
import { Loaded } from "../../components/Loaded.js";
import { LocalTag } from "../../components/LocalTag.js";
import { Search } from "../../components/Search.js";
import { formatDay } from "../../lib/format.js";
import { get, post } from "../../lib/http.js";
import { useLoad } from "../../lib/load.js";
import { html, useState } from "../../lib/preact.js";
import { link, route } from "../../lib/route.js";
import { CsvImport } from "./CsvImport.js";
import { useDialog } from "./hooks.js";
import { LedgerForm } from "./LedgerForm.js";

const MOST_LEDGERS = 200; // an account's limit

export function LedgerList() {
  const found = useLoad(() => get("/api/ledgers", { limit: MOST_LEDGERS }));
  const [words, setWords] = useState("");
  const [dialog, open] = useDialog();
  const show = ({ id }) => route.go(link(["ledgers", id]));
  const onSave = async (name, fields) => show(await post("/api/ledgers", { name, fields }));

  const card = ({ id, name, fields, local_only, created_at }) => html`
    <a class="card notebook-card" key=${id} href=${link(["ledgers", id])}>
      <h2 dir="auto">${name}</h2>
      <p dir="auto">${fields.map((field) => field.name).join(" · ")}</p>
      <div class="row hint">${local_only && html`<${LocalTag} />`}<span>Started ${formatDay(created_at)}</span></div>
    </a>
  `;
  return html`
    <div class="stack">
      <div class="row">
        <div class="grow notebook-search"><${Search} label="Search ledgers" value=${words} onInput=${setWords} /></div>
        <button data-writes onClick=${() => open(CsvImport, { onImport: (request) => request, onDone: show })}><${Icon} name="upload" />Import CSV</button>
        <button data-writes class="primary" onClick=${() => open(LedgerForm, { onSave })}><${Icon} name="plus" />New ledger</button>
      </div>
      <${Loaded} from=${found}>
        ${({ ledgers }) => {
          const matching = ledgers.filter(({ name }) => name.toLowerCase().includes(words.trim().toLowerCase()));
          if (matching.length) return html`<div class="columns">${matching.map(card)}</div>`;
          if (ledgers.length) return html`<${Empty} icon="search" title="No ledger matches">Try fewer letters.<//>`;
          return html`<${Empty} icon="chart" title="No ledgers yet">A ledger is a small table of dated numbers: spending, runs, poker nights. Start one here, or tell Lyra “log 200 to poker”.<//>`;
        }}
      <//>
      ${dialog}
    </div>
  `;
}
