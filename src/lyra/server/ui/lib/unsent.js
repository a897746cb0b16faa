// What is typed and not yet sent. It belongs to one browser tab, so two tabs cannot overwrite each other's.
// Storage can be full or blocked; it then lasts until a reload.

const held = new Map();

export function unsent(name) {
  try {
    return held.get(name) ?? sessionStorage.getItem(`lyra.${name}`) ?? "";
  } catch {
    return "";
  }
}

/** An empty text removes it, and a `secret` is never written down. Says whether storage worked. */
export function keepUnsent(name, text, { secret = false } = {}) {
  held.set(name, text || "");
  try {
    sessionStorage.removeItem(`lyra.${name}`);
    if (text && !secret) sessionStorage.setItem(`lyra.${name}`, text);
    return true;
  } catch {
    return false;
  }
}
