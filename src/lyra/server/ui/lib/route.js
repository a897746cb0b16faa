// The URL hash says what is open: #/chat, #/chat/ID, #/chat/ID?at=POSITION for one message, or #/agenda.
import { useEffect, useState } from "./preact.js";

export const AGENDA_LINK = "#/agenda";

export function chatLink(sessionId, position) {
  if (!sessionId) return "#/chat";
  return `#/chat/${encodeURIComponent(sessionId)}${position == null ? "" : `?at=${position}`}`;
}

function current() {
  if (location.hash === AGENDA_LINK) return { agenda: true, sessionId: null, position: null };
  const [, id, at] = location.hash.match(/^#\/chat\/([^?]+)(?:\?at=(\d+))?$/) ?? [];
  try {
    return { sessionId: id ? decodeURIComponent(id) : null, position: at ? Number(at) : null };
  } catch {
    return { sessionId: null, position: null };
  }
}

/** The current route, and a function that changes it without adding to the history. */
export function useRoute() {
  const [route, setRoute] = useState(current);
  useEffect(() => {
    const follow = () => setRoute(current());
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  const replace = (link) => {
    history.replaceState(null, "", link);
    setRoute(current());
  };
  return [route, replace];
}
