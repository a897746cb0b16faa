import { IconButton } from "../../components/IconButton.js";
import { formatDay } from "../../lib/format.js";
import { html } from "../../lib/preact.js";
import { exact, startOf } from "./values.js";

function shown({ name, type }, { values }) {
  if (!Object.hasOwn(values, name)) return "";
  const value = values[name];
  if (type === "boolean") return value ? "Yes" : "No";
  if (type === "date") return formatDay(startOf(value));
  return type === "number" ? exact(value) : value;
}

export function Rows({ ledger: { fields, rows, figures, paging }, onEdit, onDelete }) {
  const cells = (textOf) => fields.map((field) => html`<td class=${field.type === "number" ? "number" : `notebook-${field.type}`}><bdi>${textOf(field)}</bdi></td>`);
  const line = (row) => {
    const day = formatDay(startOf(row.date));
    const words = [day, ...fields.slice(0, 3).map((field) => shown(field, row).slice(0, 60))].filter(Boolean).join(", ");
    return html`
      <tr key=${row.id}>
        <th scope="row">${day}</th>
        ${cells((field) => shown(field, row))}
        <td>
          <div class="row tight">
            <${IconButton} data-writes icon="rename" label="Edit row: ${words}" onClick=${() => onEdit(row)} />
            <${IconButton} data-writes icon="delete" label="Delete row: ${words}" onClick=${() => onDelete(row, words)} />
          </div>
        </td>
      </tr>
    `;
  };
  return html`
    <div class="notebook-rows" role="region" aria-label="Rows" tabindex="0">
      <table class="table">
        <thead>
          <tr><th>Date</th>${fields.map(({ name, type }) => html`<th class=${type === "number" ? "number" : ""}>${name}</th>`)}<th><span class="unseen">Actions</span></th></tr>
        </thead>
        <tbody>${rows.map(line)}</tbody>
        ${Object.keys(figures).length > 0 && html`
          <tfoot><tr><th scope="row">${paging.count > paging.size ? "Total, all pages" : "Total"}</th>${cells(({ name, type }) => type === "number" && exact(figures[name].total))}<td></td></tr></tfoot>
        `}
      </table>
    </div>
  `;
}
