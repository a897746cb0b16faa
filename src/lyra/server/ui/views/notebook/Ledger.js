import { Confirm } from "../../components/Confirm.js";
import { Empty } from "../../components/Empty.js";
import { Field } from "../../components/Field.js";
import { Icon } from "../../components/Icon.js";
import { IconButton } from "../../components/IconButton.js";
import { Loaded } from "../../components/Loaded.js";
import { Search } from "../../components/Search.js";
import { counted } from "../../lib/format.js";
import { get, patch, path, post, remove, withQuery } from "../../lib/http.js";
import { useLoad, useSettled } from "../../lib/load.js";
import { html } from "../../lib/preact.js";
import { link, route } from "../../lib/route.js";
import { CsvImport } from "./CsvImport.js";
import { Heading } from "./Heading.js";
import { useChanges, useDialog, useForm } from "./hooks.js";
import { LastChange } from "./LastChange.js";
import { LedgerForm } from "./LedgerForm.js";
import { Pager, usePage } from "./Pager.js";
import { RowForm } from "./RowForm.js";
import { Rows } from "./Rows.js";
import { Trend } from "./Trend.js";

export function Ledger({ id }) {
  const { values, set, bind } = useForm({ q: "", from: "", to: "" });
  const filters = { ...values, q: useSettled(values.q.trim()) };
  const inputs = Object.values(filters);
  const [page, setPage] = usePage(...inputs);
  const found = useLoad(async () => ({ ...(await get(path`/api/ui/notebook/ledgers/${id}`, { ...filters, page })), filters }), [...inputs, page]);
  const changes = useChanges(found.reload);
  const [dialog, open] = useDialog();
  const filtered = inputs.some(Boolean);

  const show = (ledger) => {
    const address = path`/api/ledgers/${ledger.id}`;
    const { count } = ledger.paging;
    const edit = () => open(LedgerForm, { ledger, onSave: (name, add_fields) => changes.apply(patch(address, { name, add_fields })) });
    const discard = () => open(Confirm, {
      title: "Delete this ledger?",
      text: `“${ledger.name}” goes for good, with all its rows.`,
      onSubmit: () => remove(address).then(() => route.replace(link(["ledgers"]))),
    });
    const add = () => open(RowForm, { ledger, onSave: (entry) => changes.apply(post(`${address}/rows`, entry)) });
    const editRow = (row) => open(RowForm, { ledger, row, onSave: (entry) => changes.apply(patch(`${address}/rows/${row.id}`, entry)) });
    const discardRow = (row, text) => open(Confirm, { title: "Delete this row?", text, onSubmit: () => changes.apply(remove(`${address}/rows/${row.id}`)) });
    const actions = html`
      <button data-writes class="primary" onClick=${add}><${Icon} name="plus" />Add row</button>
      <${IconButton} data-writes icon="rename" label="Edit ledger" onClick=${edit} />
      <${IconButton} data-writes icon="upload" label="Import CSV" onClick=${() => open(CsvImport, { ledger, onImport: changes.apply })} />
      <a class="button icon-button" download href=${withQuery(`${address}/csv`, filters)} aria-label="Export CSV" title=${filtered ? "Export these rows as CSV" : "Export CSV"}><${Icon} name="download" /></a>
      <${IconButton} data-writes icon="delete" label="Delete ledger" onClick=${discard} />
    `;
    const narrowed = Object.values(ledger.filters).some(Boolean); // as loaded, which may lag behind the inputs
    const blank = !count && !filtered && !narrowed;
    return html`
      <${Heading} title=${ledger.name} localOnly=${ledger.local_only} actions=${actions}>
        <span role="status">${counted(count, narrowed ? "matching row" : "row")}</span>
      <//>
      ${blank && html`<${Empty} icon="chart" title="No rows yet">Add a row, import a CSV file, or tell Lyra “log 20 to ${ledger.name}”.<//>`}
      <div class="stack" hidden=${blank}>
        <div class="notebook-filters">
          <${Search} label="Search rows" value=${values.q} onInput=${set("q")} />
          <${Field} label="From"><input type="date" max="9999-12-31" ...${bind("from")} /><//>
          <${Field} label="To"><input type="date" max="9999-12-31" ...${bind("to")} /><//>
        </div>
        ${!count && !blank && html`<${Empty} icon="search" title="No row matches">Try other dates, or fewer words.<//>`}
        ${count > 0 && html`
          <${Trend} ledger=${ledger} />
          <${Rows} ledger=${ledger} onEdit=${editRow} onDelete=${discardRow} />
          <${Pager} paging=${ledger.paging} onPage=${setPage} />
        `}
      </div>
    `;
  };
  return html`<${Loaded} from=${found}>${show}<//><${LastChange} of=${changes} />${dialog}`;
}
