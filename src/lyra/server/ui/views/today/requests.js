import { download } from "../../lib/download.js";
import { get, patch, path, post, remove, request, zone } from "../../lib/http.js";

export const getPlan = (week) => get("/api/ui/today", { week, tz: zone() });
export const readLine = (text) => post("/api/ui/today/reading", { text, tz: zone() });
export const addLine = (text) => post("/api/ui/today", { text, tz: zone() });
export const complete = (id) => post(path`/api/ui/today/${id}/done`);
export const snooze = (id, until) => post(path`/api/ui/today/${id}/snooze`, { until, tz: zone() });
export const undo = (receiptId) => post(path`/api/receipts/${receiptId}/undo`);
export const change = (id, changes) => patch(path`/api/reminders/${id}`, changes);
export const erase = (id) => remove(path`/api/reminders/${id}`);
export const clearSomeday = (ids) => post("/api/ui/today/clear", { ids });
export const getSource = (id) => get(path`/api/ui/today/${id}/source`);

export async function saveEvent(id) {
  const response = await request("GET", path`/api/ui/today/${id}/event.ics`);
  download("reminder.ics", await response.text(), "text/calendar");
}

export const listInbox = (cursor) => get("/api/inbox", { limit: 50, cursor });
export const listReminders = (status, cursor) => get("/api/reminders", { status, limit: 50, cursor });
