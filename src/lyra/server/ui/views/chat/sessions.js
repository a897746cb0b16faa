import { get, path, patch, remove } from "../../lib/http.js";
import { Store } from "../../lib/store.js";
import { saveDraft } from "./drafts.js";

const PAGE_SIZE = 50;

function without(items, others) {
  const ids = new Set(others.map((other) => other.id));
  return items.filter((item) => !ids.has(item.id));
}

/** The list of chats, newest first, fetched a page at a time. */
class Sessions extends Store {
  items = [];
  cursor = null;
  loaded = false;
  error = null;
  #paged = false;
  #asked = 0;

  /** Fetch the newest page again, and keep any older pages that were asked for, unless `afresh`. */
  refresh({ afresh = false } = {}) {
    const mine = ++this.#asked;
    if (afresh) this.#paged = false;
    return this.#fetch(null, ({ sessions, next_cursor }) => {
      if (mine !== this.#asked) return {}; // a slow answer must not replace a newer one
      return this.#paged ? { items: [...sessions, ...without(this.items, sessions)] } : { items: sessions, cursor: next_cursor };
    });
  }

  more() {
    return this.#fetch(this.cursor, ({ sessions, next_cursor }) => {
      this.#paged = true;
      return { items: [...this.items, ...without(sessions, this.items)], cursor: next_cursor };
    });
  }

  async rename(id, title) {
    await patch(path`/api/sessions/${id}`, { title });
    this.update({ items: this.items.map((item) => (item.id === id ? { ...item, title } : item)) });
  }

  async remove(id) {
    await remove(path`/api/sessions/${id}`);
    saveDraft(id, "");
    this.update({ items: without(this.items, [{ id }]) });
  }

  async #fetch(cursor, merge) {
    try {
      this.update({ ...merge(await get("/api/sessions", { limit: PAGE_SIZE, cursor })), loaded: true, error: null });
    } catch (error) {
      this.update({ error: error.message });
    }
  }
}

export const sessions = new Sessions();
