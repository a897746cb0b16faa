// Choices that this browser keeps. Storage can be full or blocked; they then last until a reload.

export function kept(name) {
  try {
    return localStorage.getItem(`lyra.${name}`);
  } catch {
    return null;
  }
}

/** An empty value removes it. */
export function keep(name, value) {
  try {
    localStorage.removeItem(`lyra.${name}`);
    if (value) localStorage.setItem(`lyra.${name}`, value);
  } catch {
    // See above.
  }
}
