// A day is "YYYY-MM-DD". The server's clock says which is today, so both agree on what is overdue.
import { formatDue, formatHour } from "../../lib/format.js";

const two = (number) => String(number).padStart(2, "0");

export const addDays = (day, count) => new Date(Date.parse(day) + count * 864e5).toISOString().slice(0, 10);

/** Its day and time on this browser's clock. A day with no time is that day in any zone. */
export function wallClock({ due, timed }) {
  if (!due || !timed) return [due?.slice(0, 10) ?? "", ""];
  const at = new Date(due);
  return [`${at.getFullYear()}-${two(at.getMonth() + 1)}-${two(at.getDate())}`, `${two(at.getHours())}:${two(at.getMinutes())}`];
}

export function whenOf({ due, timed, repeat, topic, someday }, now) {
  if (!due) return topic ? `When ${topic} comes up` : someday ? "Someday" : "No date";
  const [day] = wallClock({ due, timed });
  const today = now.slice(0, 10);
  const near = { [addDays(today, -1)]: "Yesterday", [today]: "Today", [addDays(today, 1)]: "Tomorrow" }[day];
  const year = day.slice(0, 4) === today.slice(0, 4) ? "" : ` ${day.slice(0, 4)}`;
  return [near ?? formatDue(day, false) + year, timed && formatHour(due), repeat].filter(Boolean).join(", ");
}
