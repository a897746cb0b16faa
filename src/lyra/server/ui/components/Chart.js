import { html, useLayoutEffect, useRef, useState } from "../lib/preact.js";
import { timeFormats, valueTicks } from "../lib/scale.js";
import { ChartTable } from "./ChartTable.js";

const [HEIGHT, TOP, BOTTOM, LETTER, LABEL_GAP] = [210, 10, 184, 7, 90];
const MOST_MARKS = 40;
// Each series has a shape and, in the CSS, a dash, so that colour is never the only difference.
const MARKS = ["m-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0", "m-3-3h6v6h-6z", "m0-4 4 7h-8z", "m0-4.5 4.5 4.5-4.5 4.5-4.5-4.5z"];
const plain = new Intl.NumberFormat(undefined, { maximumSignificantDigits: 8 }).format;

/** Up to four `series` of `{name, points: [[Date or ms, number]]}` over time. `format` words a value. */
export function Chart({ label, series, kind = "line", format = plain, min, max }) {
  const box = useRef();
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const watcher = new ResizeObserver(([{ contentRect }]) => setWidth(contentRect.width));
    watcher.observe(box.current);
    return () => watcher.disconnect();
  }, []);

  const shown = series.slice(0, MARKS.length).map(({ name, points }) => ({
    name,
    points: points.map(([at, value]) => [+at, value]).filter((point) => point.every(Number.isFinite)).sort(([a], [b]) => a - b),
  }));
  const times = [...new Set(shown.flatMap(({ points }) => points.map(([at]) => at)))].sort((a, b) => a - b);
  if (!times.length) return html`<div class="chart" ref=${box}><p class="hint">Nothing to draw yet.</p></div>`;

  const bars = kind === "bar";
  const values = shown.flatMap(({ points }) => points.map(([, value]) => value)).concat(bars ? 0 : [], min ?? [], max ?? []);
  const ticks = valueTicks(values.reduce((a, b) => Math.min(a, b)), values.reduce((a, b) => Math.max(a, b)));
  const [inFull, inBrief] = timeFormats(times);
  const left = Math.max(...ticks.map((tick) => `${format(tick)}`.length)) * LETTER + 10;
  const span = times.at(-1) - times[0];
  const gap = times.slice(1).reduce((least, at, n) => Math.min(least, at - times[n]), span);
  const room = Math.max(width - left, 40);
  const slot = bars ? (span ? (room * gap) / (span + gap) : room) : 12;
  const bar = Math.max(Math.min(slot * 0.72, 56) / shown.length, 1);
  const x = (at) => left + slot / 2 + (room - slot) * (span ? (at - times[0]) / span : 0.5);
  const y = (value) => BOTTOM - ((BOTTOM - TOP) * (value - ticks[0])) / (ticks.at(-1) - ticks[0] || 1);

  const labels = [];
  for (const at of times) {
    const text = inBrief(at);
    const half = (text.length * LETTER) / 2;
    const [middle, last] = [Math.max(half, Math.min(x(at), width - half)), labels.at(-1)];
    if (!last || (middle - last.middle >= Math.max(LABEL_GAP, half * 2 + 12) && text !== last.text)) labels.push({ middle, text });
  }

  const draw = ({ name, points }, n) => {
    const tip = (at, value) => html`<title>${name}, ${inFull(at)}: ${format(value)}</title>`;
    const column = ([at, value]) => html`
      <rect x=${x(at) + bar * (n - shown.length / 2)} y=${Math.min(y(0), y(value))} width=${bar} height=${Math.max(Math.abs(y(value) - y(0)), 1)}>${tip(at, value)}</rect>
    `;
    const mark = ([at, value]) => html`<path d="M${x(at)} ${y(value)}${MARKS[n]}">${tip(at, value)}</path>`;
    const stride = Math.ceil(points.length / Math.min(MOST_MARKS, room / 18));
    return html`
      <g class="chart-series-${n}">
        ${bars ? points.map(column) : html`<polyline points=${points.map(([at, value]) => `${x(at)},${y(value)}`).join(" ")} />`}
        ${!bars && points.filter((_, index) => index % stride === 0).map(mark)}
      </g>
    `;
  };
  const gist = shown.filter(({ points }) => points.length).map(({ name, points }) => `${name} from ${format(points[0][1])} to ${format(points.at(-1)[1])}`);

  return html`
    <div class="chart" ref=${box}>
      <svg role="img" height=${HEIGHT} aria-label="${label}, ${inFull(times[0])} to ${inFull(times.at(-1))}: ${gist.join("; ")}">
        ${ticks.map((tick) => html`
          <line class=${tick ? "" : "chart-zero"} x1=${left} x2=${left + room} y1=${y(tick)} y2=${y(tick)} />
          <text x=${left - 8} y=${y(tick) + 4} text-anchor="end">${format(tick)}</text>
        `)}
        ${labels.map(({ middle, text }) => html`<text x=${middle} y=${HEIGHT - 6} text-anchor="middle">${text}</text>`)}
        ${shown.map(draw)}
      </svg>
      <ul class="chart-legend">
        ${shown.map(({ name }, n) => html`
          <li>
            <svg class="chart-series-${n}" viewBox="0 0 30 12" aria-hidden="true">
              ${bars ? html`<rect x="9" y="1" width="18" height="10" />` : html`<polyline points="0,6 30,6" /><path d="M15 6${MARKS[n]}" />`}
            </svg>
            ${name}
          </li>
        `)}
      </ul>
      <${ChartTable} label=${label} series=${shown} times=${times} when=${inFull} format=${format} />
    </div>
  `;
}
