// A chat as a file: the shape that POST /api/sessions takes.
import { download } from "../../lib/download.js";
import { formatBytes, titleOf } from "../../lib/format.js";
import { get, path, post } from "../../lib/http.js";

const MAX_BYTES = 32_000_000;

export async function saveToFile(id) {
  const { title, local_only, messages } = await get(path`/api/sessions/${id}`);
  const saved = { id, title, local_only, messages: messages.map(({ role, name, content, at }) => ({ role, name: name ?? undefined, content, at })) };
  const name = titleOf(saved).replace(/[^\p{L}\p{M}\p{N}]+/gu, " ").slice(0, 60).trim() || "Chat";
  download(`${name}.json`, `${JSON.stringify(saved, null, 2)}\n`, "application/json");
}

/** JSON starts with an ASCII character, so a zero byte gives UTF-16 away even with no BOM. */
function decoded(bytes) {
  const [first, second] = bytes;
  const encoding = first === 0xff || second === 0 ? "utf-16le" : first === 0xfe || first === 0 ? "utf-16be" : "utf-8";
  return new TextDecoder(encoding, { fatal: true }).decode(bytes);
}

/** The chat that a file holds. A bare list of messages will do. */
export async function readChat(file) {
  const refuse = (why) => new Error(`“${file.name}” ${why}`);
  if (!file.size) throw refuse("is empty.");
  if (file.size > MAX_BYTES) throw refuse(`has ${formatBytes(file.size)}; the limit is ${formatBytes(MAX_BYTES)}. A larger export goes in the Library.`);
  const bytes = new Uint8Array(await file.arrayBuffer());
  let parsed;
  try {
    parsed = JSON.parse(decoded(bytes));
  } catch {
    throw refuse("is not JSON in UTF-8 or UTF-16, or it was cut short. Documents go in the Library.");
  }
  const { id, title, local_only, messages } = Array.isArray(parsed) ? { messages: parsed } : (parsed ?? {});
  const isMessage = (message) => typeof message?.role === "string" && typeof message.content === "string";
  if (!Array.isArray(messages) || !messages.some(isMessage)) throw refuse("holds no saved chat. Exports of other apps go in the Library.");
  const odd = messages.findIndex((message) => !isMessage(message));
  if (odd >= 0) throw refuse(`has no role or no text in message ${odd + 1}.`);
  return { id, title, local_only, messages };
}

/** Gives `{id, dropped}`, or `{taken: true}` if a chat has its id. */
export function storeChat(chat) {
  return post("/api/sessions", chat).catch((failure) => {
    if (failure.status === 409) return { taken: true };
    throw failure;
  });
}
