import { speaker } from "./format.js";
import { chatLink, link } from "./route.js";

const KINDS = { note: "Note", fact: "Fact", document: "Library" };

/** For a hit of recall: who said it and where, the link to that, and what the link does. */
export function citation(hit) {
  const imported = hit.title && hit.role === "assistant"; // another assistant's words, not hers
  const who = imported ? hit.name || "Assistant" : (speaker(hit) ?? KINDS[hit.kind]);
  return [[who, hit.title, hit.place].filter(Boolean).join(", "), ...destination(hit)];
}

function destination({ id, kind, text, session_id, position }) {
  if (kind === "note") return [link(["notes", id]), "Open this note"];
  if (session_id) return [chatLink(session_id, position), "Open this in its chat"];
  if (kind === "fact") return [link(["memory", "facts", id]), "Open this fact"];
  return [link(["library"], { q: text.split(/\s+/).slice(0, 12).join(" ") }), "Find this in the library"];
}
