import { put } from "../../lib/http.js";
import { status } from "../../lib/status.js";
import { Store } from "../../lib/store.js";
import { Attachments } from "./attachments.js";
import { loadDraft, saveDraft, saveEdit } from "./drafts.js";
import { chat, getTranscript } from "./requests.js";
import { sessions } from "./sessions.js";
import { Switches } from "./switches.js";

const PAGE = 60;
const LOOK_MS = 1000;
const FOLLOW_MS = 10 * 60_000;
const ONLY_IMAGE = "[image]";

// Conversations with a reply under way. Looking at another chat does not interrupt them.
const answering = new Map();

/** One chat: a stretch of its messages, its draft and the turn in progress. `id` is null at first. */
export class Conversation extends Store {
  title = null;
  messages = [];
  /** Whether the server has more before and after `messages`. */
  earlier = false;
  later = false;
  /** "loading", "unloaded" (loading failed), "idle", "sending" (not stored yet) or "replying". */
  phase = "idle";
  error = null;
  /** Repeats what failed. */
  retry = null;
  /** How many turns have ended in this view. */
  turns = 0;
  attachments = new Attachments();
  #hangUp = null;

  static open(id, position) {
    if (answering.has(id)) return answering.get(id);
    const conversation = new Conversation(id);
    if (id) conversation.load(position);
    return conversation;
  }

  static stop(id) {
    answering.get(id)?.stop();
  }

  constructor(id) {
    super();
    this.id = id;
    this.draft = loadDraft(id);
    this.switches = new Switches(id);
    this.switches.listeners.add(() => this.setDraft(this.draft));
    this.attachments.listeners.add(() => this.update({}));
  }

  get busy() {
    return this.phase === "sending" || this.phase === "replying";
  }

  get canSend() {
    const { working, images } = this.attachments;
    return this.phase === "idle" && !working && (!!this.draft.trim() || images.length > 0);
  }

  /** The messages around `position`, or the latest. */
  async load(position = null) {
    this.update({ phase: "loading", error: null });
    try {
      const page = await getTranscript(this.id, position === null ? { back: PAGE } : { position, back: PAGE / 2, on: PAGE / 2 });
      const { title, messages, earlier, later } = page;
      this.switches.loaded(page);
      this.update({ title, messages, earlier, later, phase: "idle" });
      messages.filter(({ pending }) => pending).forEach((said) => this.#follow(said));
    } catch (error) {
      this.update({ phase: "unloaded", messages: [], error: error.message, retry: () => this.load(position) });
    }
  }

  async loadEarlier() {
    const [first] = this.messages;
    const { messages, earlier } = await getTranscript(this.id, { position: first.position, back: PAGE });
    if (this.messages[0].id === first.id) this.update({ messages: [...messages, ...this.messages], earlier });
  }

  async loadLater() {
    const last = this.messages.at(-1);
    const { messages, later } = await getTranscript(this.id, { position: last.position + 1, on: PAGE });
    if (this.messages.at(-1) === last) this.update({ messages: [...this.messages, ...messages], later });
  }

  async loadSwitches() {
    this.switches.loaded(await getTranscript(this.id, { position: 0 }));
  }

  /** Go over to another version of `message`, and the talk that followed it. */
  async choose(message, versionId) {
    await put("/api/ui/transcript/version", { session_id: this.id, message_id: versionId });
    await this.load(message.position);
  }

  setDraft(draft) {
    saveDraft(this.id, draft, { secret: this.switches.offTheRecord });
    this.update({ draft });
  }

  stop() {
    this.#hangUp?.abort();
  }

  /** Send the draft. It is kept until the server has taken it. */
  async send() {
    if (!this.canSend) return;
    if (this.later) await this.load();
    const text = this.draft.trim() ? this.draft : ONLY_IMAGE;
    const { images, items: attached } = this.attachments;
    await this.#turn({ text, images, attached }, () => this.send());
  }

  /** Edit a message of the user's, or with its own words, have it answered anew. */
  redo(message, text = message.content) {
    return this.#turn({ text, images: message.images ?? [], replaces: message.id }, () => this.redo(message, text));
  }

  async #turn(asked, retry) {
    if (this.phase !== "idle") return;
    const { signal } = (this.#hangUp = new AbortController());
    const { text: message, images, replaces } = asked;
    if (this.id) answering.set(this.id, this);
    this.update({ phase: "sending", error: null, retry });
    let failure = "The connection closed before Lyra had finished.";
    try {
      for await (const event of chat({ message, images, replaces, session_id: this.id, ...this.switches.request }, signal)) {
        if (event.type === "error") throw new Error(event.detail);
        if (event.type === "done") failure = null;
        this.#apply(event, asked);
      }
    } catch (error) {
      failure = error.message;
    }
    this.#finish(signal.aborted, failure);
  }

  #apply(event, asked) {
    if (event.type === "started") this.#start(event, asked);
    if (event.type === "recalled") this.#amend({ recalled: event.memories, cloud: event.cloud, doing: "Writing" });
    if (event.type === "text") this.#amend({ content: this.messages.at(-1).content + event.text });
    if (event.type === "thinking") this.#amend({ doing: event.doing });
    if (event.type === "retract") this.#amend({ content: "" });
    if (event.type === "done") {
      const { reply, receipts, degraded, cut, cloud, mode, stored } = event;
      this.#amend({ receipts, versions: stored[0]?.versions }, -2);
      this.#amend({ ...stored[1], content: reply, degraded, cut, cloud });
      this.switches.set({ mode });
      if (stored[0]?.pending) this.#follow(stored[0]);
    }
  }

  #start({ session_id, turn_id, message }, { images, attached, replaces }) {
    if (replaces) {
      if (replaces !== message.id) saveEdit(replaces, ""); // a regeneration leaves an edit alone
    } else {
      this.setDraft("");
      this.attachments.remove(...attached); // what came since waits for the next message
    }
    const { at, unrecorded } = message;
    const said = { ...message, images };
    const reply = { key: turn_id, role: "assistant", content: "", at, unrecorded, turn_id: unrecorded ? null : turn_id, recalled: [], streaming: true };
    // The server answers an unanswered message again, rather than store it twice.
    const from = this.messages.findIndex(({ id }) => id === (replaces ?? message.id));
    const before = from < 0 ? this.messages : this.messages.slice(0, from);
    answering.set(session_id, this);
    this.update({ id: session_id, phase: "replying", later: false, messages: [...before, said, reply] });
    this.switches.sent(session_id, unrecorded);
    sessions.refresh();
  }

  #amend(changes, index = -1) {
    this.update({ messages: this.messages.with(index, { ...this.messages.at(index), ...changes }) });
  }

  #finish(aborted, failure) {
    const taken = this.phase === "replying";
    const error = aborted ? null : failure;
    if (taken) this.#amend({ streaming: false, stopped: aborted && !!failure, error });
    if (taken && failure && !this.switches.sealed) this.#catchUp(this.messages.at(-2));
    if (!failure) sessions.refresh(); // she may have forgotten other chats
    answering.delete(this.id);
    this.update({ phase: "idle", error: taken ? null : error, turns: this.turns + 1 });
    if (error || this.messages.at(-1)?.degraded) status.poll();
  }

  /** The model reads some messages after the reply. Their receipts appear when it has. */
  async #follow({ id, position }) {
    for (let waited = 0; waited < FOLLOW_MS; waited += LOOK_MS) {
      await new Promise((resume) => setTimeout(resume, LOOK_MS));
      const page = await getTranscript(this.id, { position, on: 1 }).catch(() => null);
      const [stored, index] = [page?.messages[0], this.messages.findIndex((message) => message.id === id)];
      if (stored?.id !== id || index < 0) return;
      if (!stored.pending) return this.#amend({ receipts: stored.receipts }, index);
    }
  }

  /** A turn that was stopped has sent no receipts, though it may have changed something. */
  async #catchUp(said) {
    const page = await getTranscript(this.id, { position: said.position, on: 1 }).catch(() => null);
    const [stored, index] = [page?.messages[0], this.messages.indexOf(said)];
    if (stored?.id === said.id && index >= 0) this.#amend(stored, index);
  }
}
