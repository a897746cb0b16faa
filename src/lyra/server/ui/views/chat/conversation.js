import * as api from "../../lib/api.js";
import { loadDraft, saveDraft } from "./drafts.js";
import { sessions } from "./sessions.js";
import { status } from "../../lib/status.js";
import { Store } from "../../lib/store.js";

// Conversations with a reply under way. Looking at another chat does not interrupt them.
const answering = new Map();

/** Receipts belong to the user's message, but are shown where they first appeared. */
function receiptsUnderReplies(messages) {
  return messages.map((message, index) => {
    if (message.role === "assistant") return { ...message, receipts: messages[index - 1]?.receipts };
    return messages[index + 1]?.role === "assistant" ? { ...message, receipts: [] } : message;
  });
}

/** One chat: its messages, its draft and the turn in progress. `id` is null until it is stored. */
export class Conversation extends Store {
  title = null;
  messages = [];
  /** "loading", "unloaded" (loading failed), "idle", "sending" (not stored yet) or "replying". */
  phase = "idle";
  error = null;
  #hangUp = null;

  static open(id) {
    if (answering.has(id)) return answering.get(id);
    const conversation = new Conversation(id);
    if (id) conversation.load();
    return conversation;
  }

  static stop(id) {
    answering.get(id)?.stop();
  }

  constructor(id) {
    super();
    this.id = id;
    this.draft = loadDraft(id);
  }

  get busy() {
    return this.phase === "sending" || this.phase === "replying";
  }

  async load() {
    this.update({ phase: "loading", error: null });
    try {
      const { title, messages } = await api.getSession(this.id);
      this.update({ title, messages: receiptsUnderReplies(messages), phase: "idle" });
    } catch (error) {
      this.update({ phase: "unloaded", error: error.message });
    }
  }

  setDraft(draft) {
    saveDraft(this.id, draft);
    this.update({ draft });
  }

  stop() {
    this.#hangUp?.abort();
  }

  /** Send the draft, or `text` once more. The draft is kept until the server has stored it. */
  async send(text = this.draft) {
    if (this.phase !== "idle" || !text.trim()) return;
    const { signal } = (this.#hangUp = new AbortController());
    this.update({ phase: "sending", error: null });
    let failure = "The connection closed before Lyra had finished.";
    try {
      for await (const event of api.chat(text, this.id, signal)) {
        if (event.type === "error") throw new Error(event.detail);
        if (event.type === "done") failure = null;
        this.#apply(event, text);
      }
    } catch (error) {
      failure = error.message;
    }
    this.#finish(text, signal.aborted, failure);
  }

  #apply(event, text) {
    if (event.type === "started") this.#start(event, text);
    if (event.type === "recalled") this.#amend({ recalled: event.memories });
    if (event.type === "text") this.#amend({ content: this.messages.at(-1).content + event.text });
    if (event.type === "thinking") this.#amend({ doing: event.doing });
    if (event.type === "retract") this.#amend({ content: "" });
    if (event.type === "done") {
      const { reply, receipts, degraded, cut } = event;
      this.#amend({ content: reply, receipts, degraded, cut });
    }
  }

  #start({ session_id, turn_id }, text) {
    if (this.draft === text) this.setDraft("");
    const at = new Date().toISOString();
    const said = { id: `${turn_id}:said`, role: "user", content: text, at };
    const reply = { id: turn_id, role: "assistant", content: "", at, turn_id, recalled: [], streaming: true };
    answering.set(session_id, this);
    this.update({ id: session_id, phase: "replying", messages: [...this.messages, said, reply] });
    sessions.refresh();
  }

  #amend(changes) {
    this.update({ messages: [...this.messages.slice(0, -1), { ...this.messages.at(-1), ...changes }] });
  }

  #finish(text, aborted, failure) {
    const stored = this.phase === "replying";
    const error = aborted ? null : failure;
    if (stored) this.#amend({ streaming: false, stopped: aborted && !!failure, error, asked: text });
    answering.delete(this.id);
    this.update({ phase: "idle", error: stored ? null : error });
    if (error || this.messages.at(-1)?.degraded) status.poll();
  }
}
