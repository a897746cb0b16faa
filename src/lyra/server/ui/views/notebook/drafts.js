// Unsaved edits. They belong to one browser tab, so two tabs cannot overwrite each other's.

const key = (id) => `lyra.note.${id}`;

export function draftOf(id) {
  try {
    return JSON.parse(sessionStorage.getItem(key(id)));
  } catch {
    return null;
  }
}

/** Null removes it. Says whether it worked: storage can be full or blocked. */
export function keepDraft(id, draft) {
  try {
    if (draft) sessionStorage.setItem(key(id), JSON.stringify(draft));
    else sessionStorage.removeItem(key(id));
    return true;
  } catch {
    return false;
  }
}
