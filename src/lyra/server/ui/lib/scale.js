// Where a chart's axes begin and end, and what they are marked with.

const DAY_MS = 86_400_000;

/** Round marks that cover `low` to `high`. */
export function valueTicks(low, high) {
  if (low === high) [low, high] = low ? [low - Math.abs(low) / 10, high + Math.abs(high) / 10] : [0, 1];
  const rough = (high - low) / 4;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 2.5, 5, 10].find((factor) => factor * power >= rough * 0.999);
  const [first, last] = [Math.floor(low / step + 1e-9), Math.ceil(high / step - 1e-9)];
  return Array.from({ length: Math.min(last - first, 8) + 1 }, (_, n) => Number(((first + n) * step).toPrecision(15)));
}

/** Names a moment as finely as these sorted `times` need, in full and in brief. */
export function timeFormats(times) {
  const every = (test) => times.every((time) => test(new Date(time)));
  const as = (options) => new Intl.DateTimeFormat(undefined, options).format;
  const days = (times.at(-1) - times[0]) / DAY_MS;
  const wholeDays = every((at) => at.getHours() + at.getMinutes() === 0);
  const wholeMonths = wholeDays && times.length > 1 && every((at) => at.getDate() === 1);
  const [day, month] = [as({ day: "numeric", month: "short" }), as({ month: "short", year: "numeric" })];
  if (wholeMonths) return Array(2).fill(every((at) => at.getMonth() === 0) ? as({ year: "numeric" }) : month);
  const full = as({ dateStyle: "medium", timeStyle: wholeDays ? undefined : "short" });
  if (days > 330) return [full, month];
  return [full, wholeDays || days > 2 ? day : as({ weekday: "short", hour: "numeric", minute: "2-digit" })];
}
