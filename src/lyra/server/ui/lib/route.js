// The URL hash says what is open: #/VIEW/PART/PART?NAME=VALUE.
import { withQuery } from "./http.js";
import { Store } from "./store.js";

/** link(["notes", id], { q: "tea" }) */
export function link(parts, query) {
  return withQuery(`#/${parts.filter(Boolean).map(encodeURIComponent).join("/")}`, query);
}

export const chatLink = (sessionId, position) => link(["chat", sessionId], { at: position });

function current() {
  // A QR code's secret leaves the address before a view can take it for an id, and send it in a URL.
  const [, code] = location.hash.match(/^#\/login\/(.+)/) ?? [];
  if (code) {
    history.replaceState(null, "", "#/");
    return { ...current(), code };
  }
  const [address, query] = location.hash.slice(2).split("?");
  try {
    const [view, ...parts] = address.split("/").map(decodeURIComponent);
    return { view, parts, query: Object.fromEntries(new URLSearchParams(query)) };
  } catch {
    return { view: "", parts: [], query: {} };
  }
}

class Route extends Store {
  constructor() {
    super();
    Object.assign(this, current());
    addEventListener("hashchange", () => this.update(current()));
  }

  go(to) {
    location.hash = to;
  }

  /** Without adding to the history. */
  replace(to) {
    history.replaceState(null, "", to);
    this.update(current());
  }
}

export const route = new Route();
