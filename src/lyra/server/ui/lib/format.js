const day = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });
const clock = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });
const weekday = new Intl.DateTimeFormat(undefined, { weekday: "short", day: "numeric", month: "short" });

export const formatDay = (at) => day.format(new Date(at));
export const formatHour = (at) => clock.format(new Date(at));

/** The time alone today; otherwise the day, with the time unless `brief`. */
export function formatWhen(at, { brief = false } = {}) {
  const time = formatHour(at);
  if (formatDay(at) === formatDay(Date.now())) return time;
  return brief ? formatDay(at) : `${formatDay(at)}, ${time}`;
}

/** A day with no time is that day in any zone. */
export function formatDue(at, timed) {
  if (!timed) return weekday.format(new Date(`${at.slice(0, 10)}T12:00`));
  return `${weekday.format(new Date(at))}, ${formatHour(at)}`;
}

export function formatBytes(bytes) {
  if (bytes >= 1e9) return `${(bytes / 1e9).toFixed(1)} GB`;
  return bytes >= 1e6 ? `${Math.round(bytes / 1e6)} MB` : `${Math.round(bytes / 1e3)} kB`;
}

export const speaker = ({ name, role }) => name || ({ user: "You", assistant: "Lyra" }[role] ?? role);

export const titleOf = (session) => session.title || "Untitled chat";

export const counted = (count, noun) => `${count.toLocaleString()} ${noun}${count === 1 ? "" : "s"}`;
