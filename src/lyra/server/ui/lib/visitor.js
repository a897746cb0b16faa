import { get, post, remove, whenRefused } from "./http.js";
import { Store } from "./store.js";

const AT = "/api/ui/login";
const WHOSE = "lyra.account";
const tabs = new BroadcastChannel("lyra.login");

/** Who is at the page. `name` is null until they are let in. */
class Visitor extends Store {
  known = false;
  error = null;
  name = null;
  owner = false;
  read_only = false;
  logged_in = false;

  start() {
    // A login can end without a 401: with one person left, this machine is let in as the owner.
    addEventListener("focus", () => this.name && this.check());
    whenRefused(() => this.check());
    tabs.onmessage = ({ data }) => (data === "out" ? restart() : this.known && this.name && this.check());
    this.check();
  }

  async check() {
    let now;
    try {
      now = await get(AT);
    } catch (failure) {
      return this.update({ error: failure.message });
    }
    // Only a reload empties every store. Drafts outlast it, in case the same person comes back.
    if (this.name && now.name !== this.name) return location.reload();
    if (now.name) keepOnlyFor(now.name);
    this.update({ ...now, known: true, error: null });
  }

  /** Gives the lasting token after set-up. Call `check` to go in. */
  async logIn(token) {
    const admitted = await post(AT, { token, device: device() });
    tabs.postMessage("in");
    return admitted.token;
  }

  async logOut() {
    await remove(AT);
    tabs.postMessage("out");
    await restart();
  }
}

function keepOnlyFor(name) {
  try {
    if ((sessionStorage.getItem(WHOSE) ?? name) !== name) forget();
    sessionStorage.setItem(WHOSE, name);
  } catch {
    // Storage is blocked, so it holds nothing.
  }
}

/** All that this browser keeps, except the theme. */
async function forget() {
  try {
    sessionStorage.clear();
    for (const key of Object.keys(localStorage)) if (key.startsWith("lyra.") && key !== "lyra.theme") localStorage.removeItem(key);
    indexedDB.deleteDatabase("lyra-alerts");
    const worker = await navigator.serviceWorker?.getRegistration();
    for (const shown of (await worker?.getNotifications()) ?? []) shown.close();
  } catch {
    // See above.
  }
}

async function restart() {
  await forget();
  history.replaceState(null, "", "/");
  location.reload();
}

// The first that matches: each browser also claims to be those after it.
const BROWSERS = { Edge: /Edg/, Firefox: /Firefox|FxiOS/, Chrome: /Chrome|CriOS/, Safari: /Safari/ };
const SYSTEMS = { iPhone: /iPhone/, iPad: /iPad/, Android: /Android/, Windows: /Windows/, Mac: /Macintosh/, Linux: /Linux/ };

function device() {
  const among = (names) => Object.keys(names).find((name) => names[name].test(navigator.userAgent));
  return [among(BROWSERS) ?? "A browser", among(SYSTEMS)].filter(Boolean).join(" on ");
}

export const visitor = new Visitor();
