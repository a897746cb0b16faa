// What is not sent yet, for each chat: its text, the switches that it will go with, and edits of its messages.
import { keepUnsent, unsent } from "../../lib/unsent.js";

const key = (kind, sessionId) => `${kind}.${sessionId ?? ""}`;

export const loadDraft = (sessionId) => unsent(key("draft", sessionId));
export const saveDraft = (sessionId, text, options) => keepUnsent(key("draft", sessionId), text, options);
export const loadSwitches = (sessionId) => JSON.parse(unsent(key("switches", sessionId)) || "{}");
export const saveSwitches = (sessionId, switches) => keepUnsent(key("switches", sessionId), switches && JSON.stringify(switches));
export const loadEdit = (messageId) => unsent(key("edit", messageId));
export const saveEdit = (messageId, text, options) => keepUnsent(key("edit", messageId), text, options);
