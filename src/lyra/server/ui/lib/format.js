const day = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });
const clock = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });

export const formatDay = (at) => day.format(new Date(at));

/** The time alone today; otherwise the day, with the time unless `brief`. */
export function formatWhen(at, { brief = false } = {}) {
  const time = clock.format(new Date(at));
  if (formatDay(at) === formatDay(Date.now())) return time;
  return brief ? formatDay(at) : `${formatDay(at)}, ${time}`;
}

export function formatBytes(bytes) {
  if (bytes >= 1e9) return `${(bytes / 1e9).toFixed(1)} GB`;
  return bytes >= 1e6 ? `${Math.round(bytes / 1e6)} MB` : `${Math.round(bytes / 1e3)} kB`;
}

export const speaker = ({ name, role }) => name || ({ user: "You", assistant: "Lyra" }[role] ?? role);

export const titleOf = (session) => session.title || "Untitled chat";
