import { get, path, patch, remove } from "../../lib/http.js";
import { firstPages } from "../../lib/load.js";
import { Store } from "../../lib/store.js";
import { saveDraft } from "./drafts.js";

const PAGE_SIZE = 50;

/** The list of chats, newest first, fetched a page at a time. */
class Sessions extends Store {
  items = [];
  hasMore = false;
  loaded = false;
  error = null;
  #pages = 1;
  #asked = 0;

  /** Every page that is shown, since an old chat may have been forgotten too. */
  async refresh() {
    const mine = ++this.#asked;
    const changes = await firstPages((cursor) => get("/api/sessions", { limit: PAGE_SIZE, cursor }), "sessions", this.#pages).then(
      (found) => ({ ...found, loaded: true, error: null }),
      (failure) => ({ error: failure.message }),
    );
    if (mine === this.#asked) this.update(changes); // a slow answer must not replace a newer one
  }

  more() {
    this.#pages++;
    return this.refresh();
  }

  async rename(id, title) {
    await patch(path`/api/sessions/${id}`, { title });
    this.update({ items: this.items.map((item) => (item.id === id ? { ...item, title } : item)) });
  }

  async remove(id) {
    await remove(path`/api/sessions/${id}`);
    saveDraft(id, "");
    this.update({ items: this.items.filter((item) => item.id !== id) });
  }
}

export const sessions = new Sessions();
