import { patch, path, put } from "../../lib/http.js";
import { Store } from "../../lib/store.js";
import { loadSwitches, saveSwitches } from "./drafts.js";

/** A chat's mode, depth and privacy. What the server does not keep goes with each message. */
export class Switches extends Store {
  mode = "talk";
  depth = "";
  localOnly = false;
  offTheRecord = false;
  /** Whether the server has a session for it. */
  stored = false;
  /** Whether something was said off the record, after which there is no way back. */
  sealed = false;
  /** Likewise for local only, off the record. */
  sealedLocal = false;
  /** False until the server has said how private an existing chat is. */
  known;
  #locking = false;

  constructor(id) {
    super();
    Object.assign(this, loadSwitches(id), { id, known: !id });
  }

  /** From the press on, though the switch shows it only once the server has agreed. */
  get staysLocal() {
    return this.localOnly || this.#locking;
  }

  get #modeIsStored() {
    return this.stored && !this.offTheRecord;
  }

  get request() {
    return {
      mode: this.#modeIsStored ? null : this.mode,
      path: this.depth || null,
      local_only: this.staysLocal,
      off_the_record: this.offTheRecord,
    };
  }

  /** Take over what the server says of the chat. */
  loaded({ stored, local_only, off_the_record: sealed, mode }) {
    this.set({
      known: true,
      stored,
      sealed,
      offTheRecord: sealed || this.offTheRecord,
      localOnly: local_only || (!stored && this.localOnly),
      sealedLocal: sealed && local_only,
      mode: (sealed || this.offTheRecord) && this.mode !== "talk" ? this.mode : mode,
    });
  }

  /** A message was taken, perhaps the first. Its own words may have gone off the record. */
  sent(id, off) {
    saveSwitches(this.id, null);
    this.set({ id, stored: this.stored || !off, sealed: off, offTheRecord: off, sealedLocal: off && this.localOnly });
  }

  async setMode(mode) {
    if (this.#modeIsStored) await put(path`/api/modes/sessions/${this.id}`, { mode });
    this.set({ mode });
  }

  async setLocalOnly(localOnly) {
    this.#locking = localOnly;
    try {
      if (this.stored) await patch(path`/api/sessions/${this.id}`, { local_only: localOnly });
      this.set({ localOnly });
    } finally {
      this.#locking = false;
    }
  }

  set(changes) {
    this.update(changes);
    const { mode, depth, localOnly, offTheRecord } = this;
    saveSwitches(this.id, { mode, depth, localOnly, offTheRecord });
  }
}
