// Unsent text, one draft a chat. Storage can be full or blocked; the draft then lasts until a reload.

const key = (sessionId) => `lyra.draft.${sessionId ?? ""}`;

export function loadDraft(sessionId) {
  try {
    return sessionStorage.getItem(key(sessionId)) ?? "";
  } catch {
    return "";
  }
}

export function saveDraft(sessionId, text) {
  try {
    sessionStorage.removeItem(key(sessionId));
    if (text) sessionStorage.setItem(key(sessionId), text);
  } catch {
    // The text is still in the box.
  }
}
