import { html, useState } from "../lib/preact.js";

/** A chart's numbers, for whoever cannot see it or wants them exact. */
export function ChartTable({ label, series, times, when, format }) {
  const [open, setOpen] = useState(false);
  const columns = open ? series.map(({ points }) => new Map(points)) : [];
  return html`
    <details class="chart-table" onToggle=${(event) => setOpen(event.target.open)}>
      <summary class="hint">Show as a table</summary>
      ${open && html`
        <div tabindex="0" role="group" aria-label=${label}>
          <table class="table">
            <thead><tr><th>When</th>${series.map(({ name }) => html`<th class="number">${name}</th>`)}</tr></thead>
            <tbody>
              ${times.map((at) => html`
                <tr><td>${when(at)}</td>${columns.map((values) => html`<td class="number">${values.has(at) ? format(values.get(at)) : ""}</td>`)}</tr>
              `)}
            </tbody>
          </table>
        </div>
      `}
    </details>
  `;
}
