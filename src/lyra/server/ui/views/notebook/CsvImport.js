import { Dialog } from "../../components/Dialog.js";
import { Field } from "../../components/Field.js";
import { Switch } from "../../components/Switch.js";
import { base64Of } from "../../lib/base64.js";
import { counted, formatBytes } from "../../lib/format.js";
import { path, post } from "../../lib/http.js";
import { html, useState } from "../../lib/preact.js";
import { Choice } from "./Choice.js";
import { useForm } from "./hooks.js";
import { commaList } from "./values.js";

const MAX_BYTES = 10_000_000;
const DATES = [["", "Work it out"], ["dmy", "Day first: 25/04/2026"], ["mdy", "Month first: 04/25/2026"], ["ymd", "Year first: 26/04/25"]];
const DECIMALS = [["", "Work it out"], ["point", "Point: 1,234.50"], ["comma", "Comma: 1.234,50"]];

/** Reads a file into `ledger`, or into one that the user names. `onImport` awaits the request. */
export function CsvImport({ ledger, onImport, onDone, onClose }) {
  const { values, set, bind } = useForm({ name: "", dates: "", decimal: "", date_column: "", text: "", encoding: "", local_only: false });
  const [file, setFile] = useState(null);
  const [done, setDone] = useState(null);

  const choose = ({ target: { files: [chosen] } }) => {
    setFile(chosen);
    if (chosen && !values.name) set("name")(chosen.name.replace(/\.\w+$/, ""));
  };
  const send = async () => {
    if (!file.size) throw new Error("That file is empty.");
    if (file.size > MAX_BYTES) throw new Error(`That file is over ${formatBytes(MAX_BYTES)}. Split it, and import each part.`);
    const { name, text, ...options } = values;
    if (!ledger && name.includes("/")) throw new Error("Choose a name without a slash. You can rename the ledger afterwards.");
    const given = Object.fromEntries(Object.entries(options).filter(([, value]) => value));
    setDone(await onImport(post(path`/api/ledgers/${ledger?.id ?? name}/csv`, { ...given, text: commaList(text), base64: await base64Of(file) })));
  };

  if (done) {
    const skipped = done.skipped_lines;
    const close = () => {
      onClose();
      onDone?.(done);
    };
    return html`
      <${Dialog} key="done" title="Imported" onClose=${close}>
        <p>Added ${counted(done.added, "row")} to “${done.name}”. ${done.known > 0 && `It already had ${counted(done.known, "row")} of this file.`}</p>
        ${skipped.length > 0 && html`<p class="hint">Skipped as titles, totals or footers: line ${skipped.slice(0, 20).join(", ")}${skipped.length > 20 && ` and ${skipped.length - 20} more`}.</p>`}
      <//>
    `;
  }
  return html`
    <${Dialog} key="form" title="Import CSV" action="Import" disabled=${!file} onSubmit=${send} onClose=${onClose}>
      <${Field} label="File" hint="It needs a header and a column of dates. Rows that the ledger already has are not added again.">
        <input type="file" accept=".csv,.tsv,.txt,text/csv" onChange=${choose} />
      <//>
      ${!ledger && html`<${Field} label="Ledger" hint="A new name starts a ledger; one you already use adds to it."><input dir="auto" required ...${bind("name")} /><//>`}
      <${Switch} label="Local only" hint="These rows never go to a cloud model." checked=${values.local_only} onChange=${set("local_only")} />
      <details>
        <summary class="hint">Options, if the file can be read in two ways</summary>
        <div class="stack">
          <${Choice} label="Dates" options=${DATES} value=${values.dates} onPick=${set("dates")} />
          <${Choice} label="Decimal" options=${DECIMALS} value=${values.decimal} onPick=${set("decimal")} />
          <${Field} label="Date column"><input ...${bind("date_column")} /><//>
          <${Field} label="Text columns" hint="Those that mix numbers and words, with commas between them."><input ...${bind("text")} /><//>
          <${Field} label="Encoding"><input placeholder="utf-8" ...${bind("encoding")} /><//>
        </div>
      </details>
    <//>
  `;
}
