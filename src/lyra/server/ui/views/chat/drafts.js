// What is not sent yet, for each chat: its text, and the switches that it will go with.
// Storage can be full or blocked; they then last until a reload.

const key = (kind, sessionId) => `lyra.${kind}.${sessionId ?? ""}`;

function load(name) {
  try {
    return sessionStorage.getItem(name) ?? "";
  } catch {
    return "";
  }
}

function save(name, text) {
  try {
    sessionStorage.removeItem(name);
    if (text) sessionStorage.setItem(name, text);
  } catch {
    // It is still on the screen.
  }
}

export const loadDraft = (sessionId) => load(key("draft", sessionId));
export const saveDraft = (sessionId, text) => save(key("draft", sessionId), text);
export const loadSwitches = (sessionId) => JSON.parse(load(key("switches", sessionId)) || "{}");
export const saveSwitches = (sessionId, switches) => save(key("switches", sessionId), switches && JSON.stringify(switches));
