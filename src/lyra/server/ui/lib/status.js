import { get } from "./http.js";
import { Store } from "./store.js";

const LOADING_MS = 1_000;
const OFFLINE_MS = 5_000;
const IDLE_MS = 30_000;

/** How the language model and the embedder are doing. */
class Status extends Store {
  model = null;
  embedder = null;
  error = null;
  #timer;

  /** Ask now, and keep asking: often while something is loading. */
  async poll() {
    let wait = OFFLINE_MS;
    try {
      const { model, embedder } = await get("/api/ui/status");
      this.update({ model, embedder, error: null });
      wait = [model, embedder].some((part) => part.state === "loading" || part.total_bytes) ? LOADING_MS : IDLE_MS;
    } catch (error) {
      this.update({ error: error.message });
    }
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.poll(), wait);
  }
}

export const status = new Status();
