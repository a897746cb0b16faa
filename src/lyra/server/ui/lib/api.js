import { get, request, zone } from "./http.js";

const PAGE_SIZE = 50;
const HOUR_MS = 3_600_000;
const sessionPath = (id) => `/api/sessions/${encodeURIComponent(id)}`;

export const getStatus = () => get("/api/ui/status");
export const getTurn = (id) => get(`/api/turns/${encodeURIComponent(id)}`);
export const getSession = (id) => get(sessionPath(id));
export const renameSession = (id, title) => request("PATCH", sessionPath(id), { title });
export const deleteSession = (id) => request("DELETE", sessionPath(id));
export const undoReceipt = (id) => request("POST", `/api/receipts/${encodeURIComponent(id)}/undo`);

/** A value of null takes the rating back. */
export function rateTurn(id, value) {
  const path = `/api/turns/${encodeURIComponent(id)}/rating`;
  return value ? request("POST", path, { value }) : request("DELETE", path);
}

const reminderPath = (id) => `/api/reminders/${encodeURIComponent(id)}`;

export const getNudges = () => get("/api/ui/nudges");
export const answerNudge = (id, action) => request("POST", `/api/ui/nudges/${encodeURIComponent(id)}/${action}`);
export const getAgenda = () => get(`/api/agenda?${new URLSearchParams({ tz: zone() })}`);
export const completeReminder = (id) => request("PATCH", reminderPath(id), { status: "done" });
export const deleteReminder = (id) => request("DELETE", reminderPath(id));

/** By an hour. A task that is not due yet is put off from its due time. */
export async function snoozeReminder(id) {
  const { kind, rrule, due } = await get(reminderPath(id));
  const waiting = kind === "task" && !rrule && Date.parse(due) > Date.now();
  const until = waiting && new Date(Date.parse(due) + HOUR_MS).toISOString();
  return request("POST", `${reminderPath(id)}/snooze`, until ? { until } : { minutes: 60 });
}

export function listSessions(cursor) {
  return get(`/api/sessions?${new URLSearchParams({ limit: PAGE_SIZE, ...(cursor && { cursor }) })}`);
}

/** Yield the events of one turn. Aborting `signal` hangs up, which stops the model. */
export async function* chat(message, sessionId, signal) {
  const body = { message, tz: zone(), ...(sessionId && { session_id: sessionId }) };
  const response = await request("POST", "/api/ui/chat", body, signal);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (;;) {
    const { value, done } = await reader.read().catch(() => ({ done: true }));
    if (done) return;
    const lines = (unfinished + value).split("\n");
    unfinished = lines.pop();
    for (const line of lines) if (line.startsWith("data:")) yield JSON.parse(line.slice(5));
  }
}
