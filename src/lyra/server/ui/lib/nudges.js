import { alerts } from "./alerts.js";
import { path, post, request } from "./http.js";
import { Store } from "./store.js";

const POLL_MS = 1_000;
const OFFLINE_MS = 5_000;

/** What Lyra has brought up and the user has not yet read. */
class Nudges extends Store {
  items = [];
  #timer;
  #asking;
  #version = "";

  /** Ask now, and keep asking. The status banner is what reports an outage. */
  async poll({ wait = false } = {}) {
    clearTimeout(this.#timer);
    this.#asking?.abort();
    const { signal } = (this.#asking = new AbortController());
    // A browser has six connections for all its tabs, so a hidden one holds none open.
    const seen = wait && !document.hidden ? this.#version : "";
    if (seen) document.addEventListener("visibilitychange", () => this.poll(), { signal });
    const began = performance.now();
    const { items, version = "" } = await request("GET", path`/api/ui/nudges?seen=${seen}`, null, signal)
      .then((response) => response.json())
      .catch(() => ({}));
    if (signal.aborted) return; // an older answer would bring a card back
    this.#version = version;
    if (items && JSON.stringify(items) !== JSON.stringify(this.items)) {
      alerts.announce(items, this.items).catch((failure) => console.warn(`No notification: ${failure.message}`));
      this.update({ items });
    }
    const rest = items ? POLL_MS - (performance.now() - began) : OFFLINE_MS;
    this.#timer = setTimeout(() => this.poll({ wait: true }), rest);
  }

  async answer(id, action) {
    await post(path`/api/ui/nudges/${id}/${action}`);
    await this.poll();
  }
}

export const nudges = new Nudges();
