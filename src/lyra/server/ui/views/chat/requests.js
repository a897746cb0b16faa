import { get, path, post, refusal, remove, request, withQuery, zone } from "../../lib/http.js";

/** `back` messages before `position` or the end, and `on` from there. */
export const getTranscript = (id, window) => get("/api/ui/transcript", { session_id: id, ...window });

/** A value of null takes the rating back. */
export function rateTurn(id, value) {
  const address = path`/api/turns/${id}/rating`;
  return value ? post(address, { value }) : remove(address);
}

/** Yield the events of one turn. Aborting `signal` hangs up, which stops the model. */
export async function* chat(body, signal) {
  const response = await request("POST", "/api/ui/chat", { ...body, tz: zone() }, signal);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (;;) {
    const { value, done } = await reader.read().catch(() => ({ done: true }));
    if (done) return;
    const lines = (unfinished + value).split("\n");
    unfinished = lines.pop();
    for (const line of lines) if (line.startsWith("data:")) yield JSON.parse(line.slice(5));
  }
}

/** Without `localOnly`, the server refuses if a cloud could see the file. */
export async function importFile(file, localOnly) {
  const address = withQuery("/api/imports", { name: file.name, local_only: localOnly, tz: zone() });
  const response = await fetch(address, { method: "POST", body: file, headers: { "Content-Type": "application/octet-stream" } }).catch(() => {
    throw new Error("It could not be sent. Check that Lyra is still running.");
  });
  const body = await response.json().catch(() => null);
  if (!response.ok) throw refusal(response.status, body);
  return body;
}
