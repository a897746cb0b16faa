// Unsaved edits of notes.
import { keepUnsent, unsent } from "../../lib/unsent.js";

export const draftOf = (id) => JSON.parse(unsent(`note.${id}`) || "null");

/** Null removes it. Says whether it will survive a reload. */
export const keepDraft = (id, draft) => keepUnsent(`note.${id}`, draft && JSON.stringify(draft));
