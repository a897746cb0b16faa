import { alerts } from "./alerts.js";
import { get, path, post } from "./http.js";
import { Store } from "./store.js";

const POLL_MS = 1_000;
const OFFLINE_MS = 5_000;

/** What Lyra has brought up and the user has not yet read. */
class Nudges extends Store {
  items = [];
  #timer;
  #asked = 0;

  /** Ask now, and keep asking. The status banner is what reports an outage. */
  async poll() {
    const mine = ++this.#asked;
    clearTimeout(this.#timer);
    const items = await get("/api/ui/nudges").catch(() => null);
    if (mine !== this.#asked) return; // an older answer would bring a card back
    if (items && JSON.stringify(items) !== JSON.stringify(this.items)) {
      alerts.announce(items, this.items).catch((failure) => console.warn(`No notification: ${failure.message}`));
      this.update({ items });
    }
    this.#timer = setTimeout(() => this.poll(), items ? POLL_MS : OFFLINE_MS);
  }

  async answer(id, action) {
    await post(path`/api/ui/nudges/${id}/${action}`);
    await this.poll();
  }
}

export const nudges = new Nudges();
