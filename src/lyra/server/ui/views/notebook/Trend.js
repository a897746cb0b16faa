import { Chart } from "../../components/Chart.js";
import { Loaded } from "../../components/Loaded.js";
import { get, path } from "../../lib/http.js";
import { useLoad } from "../../lib/load.js";
import { html } from "../../lib/preact.js";
import { Choice } from "./Choice.js";
import { useForm } from "./hooks.js";
import { exact, startOf } from "./values.js";

const MEASURES = { total: "Total", running: "Running total", average: "Average", count: "Number of rows" };
const PERIODS = { day: "Day", week: "Week", month: "Month", year: "Year" };
const FIGURES = { total: "Total", average: "Average", min: "Lowest", max: "Highest" };

const fitting = (days) => (days <= 45 ? "day" : days <= 200 ? "week" : days <= 1500 ? "month" : "year");

function pointsOf(groups, measure) {
  let sum = 0;
  const valueOf = (group) => (measure === "running" ? (sum += Number(group.total)) : Number(group[measure] ?? NaN));
  return groups.map((group) => [startOf(group.key), valueOf(group)]);
}

/** The figures of one number column, and a chart of it. */
export function Trend({ ledger }) {
  const numbers = Object.keys(ledger.figures);
  const { values, set } = useForm({});
  const field = numbers.includes(values.field) ? values.field : numbers[0];
  const measure = field ? (values.measure ?? "total") : "count";
  const by = values.by ?? fitting(ledger.days);
  const found = useLoad(() => get(path`/api/ui/notebook/ledgers/${ledger.id}/trend`, { ...ledger.filters, field, by }), [ledger, field, by]);
  const figures = field && ledger.figures[field];
  const name = `${MEASURES[measure]}${measure === "count" ? "" : ` of ${field}`} by ${by}`;
  const format = new Intl.NumberFormat(undefined, { maximumSignificantDigits: 12 }).format;

  const figure = ([key, words]) => html`
    <div><dt class="hint">${words}</dt><dd class="number">${figures[key] == null ? "–" : `${key === "average" && figures.rounded ? "≈ " : ""}${exact(figures[key])}`}</dd></div>
  `;
  return html`
    <section class="card stack" aria-label="Trend">
      ${figures && html`<dl class="notebook-figures">${Object.entries(FIGURES).map(figure)}</dl>`}
      <${Loaded} from=${found}>
        ${(groups) => html`<${Chart} label=${name} kind=${["total", "count"].includes(measure) ? "bar" : "line"} format=${format} series=${[{ name, points: pointsOf(groups, measure) }]} />`}
      <//>
      <div class="notebook-fields">
        ${numbers.length > 1 && html`<${Choice} label="Column" options=${numbers.map((each) => [each, each])} value=${field} onPick=${set("field")} />`}
        ${field && html`<${Choice} label="Show" options=${Object.entries(MEASURES)} value=${measure} onPick=${set("measure")} />`}
        <${Choice} label="By" options=${Object.entries(PERIODS)} value=${by} onPick=${set("by")} />
      </div>
    </section>
  `;
}
