export const commaList = (text) => text.split(",").map((each) => each.trim()).filter(Boolean);

/** The entries of `now` that differ from `was`, so that a save leaves other people's changes alone. */
export const changed = (was, now) => Object.fromEntries(Object.entries(now).filter(([name, value]) => value !== was[name]));

/** Local midnight of 2026, 2026-03 or 2026-03-14. */
export const startOf = (period) => new Date(`${`${period}-01-01`.slice(0, 10)}T00:00`);

export const today = () => new Date(Date.now() - new Date().getTimezoneOffset() * 60_000).toISOString().slice(0, 10);

/** Formats a decimal string without passing it through a float. */
export function exact(number) {
  const places = Math.min(number.split(".")[1]?.length ?? 0, 20);
  return new Intl.NumberFormat(undefined, { minimumFractionDigits: places, maximumFractionDigits: places }).format(number);
}
