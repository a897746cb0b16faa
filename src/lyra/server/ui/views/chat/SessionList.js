import { Dialog } from "../../components/Dialog.js";
import { Field } from "../../components/Field.js";
import { Problem } from "../../components/Problem.js";
import { Search } from "../../components/Search.js";
import { VoiceWarning } from "../../components/VoiceWarning.js";
import { useAction } from "../../lib/action.js";
import { titleOf } from "../../lib/format.js";
import { get, path } from "../../lib/http.js";
import { useLoad, useSettled } from "../../lib/load.js";
import { html, useEffect, useState } from "../../lib/preact.js";
import { chatLink, route } from "../../lib/route.js";
import { useStore } from "../../lib/store.js";
import { Conversation } from "./conversation.js";
import { LoadSession } from "./LoadSession.js";
import { saveToFile } from "./sessionFile.js";
import { SessionRow } from "./SessionRow.js";
import { sessions } from "./sessions.js";

const DAY_MS = 86_400_000;
const MAX_QUERY = 200;
const weekday = new Intl.DateTimeFormat(undefined, { weekday: "long" });
const month = new Intl.DateTimeFormat(undefined, { month: "long", year: "numeric" });

/** By day for a week, and then by month. */
function grouped(items) {
  const midnight = (at) => new Date(at).setHours(0, 0, 0, 0);
  const groups = new Map();
  for (const session of items) {
    const at = new Date(session.updated_at);
    const ago = Math.round((midnight(Date.now()) - midnight(at)) / DAY_MS);
    const name = ["Today", "Yesterday"][ago] ?? (ago > 0 && ago < 7 ? weekday : month).format(at);
    if (!groups.has(name)) groups.set(name, []);
    groups.get(name).push(session);
  }
  return [...groups];
}

export function SessionList() {
  useStore(sessions);
  useStore(route);
  useEffect(() => {
    const refresh = () => document.hidden || sessions.refresh(); // chats may have come from another device
    sessions.refresh();
    document.addEventListener("visibilitychange", refresh);
    return () => document.removeEventListener("visibilitychange", refresh);
  }, []);
  const [typed, setTyped] = useState("");
  const [renaming, setRenaming] = useState(null);
  const [deleting, setDeleting] = useState(null);
  const [run, , saveError] = useAction();
  const q = useSettled(typed.trim().slice(0, MAX_QUERY));
  const search = useLoad(async () => (q ? get("/api/ui/session-search", { q }) : null), [q, q && sessions.items]);
  const found = q ? search.data : null;
  const currentId = route.view === "chat" ? route.parts[0] : null;

  const onDelete = async (id) => {
    Conversation.stop(id);
    await sessions.remove(id);
    if (id === currentId) route.replace(chatLink(null));
  };
  const row = (session) => html`
    <${SessionRow}
      key=${session.id}
      session=${session}
      current=${session.id === currentId}
      onRename=${setRenaming}
      onSave=${({ id }) => run(() => saveToFile(id))}
      onDelete=${setDeleting}
    />
  `;

  return html`
    <div class="sessions-tools"><${Search} label="Search chats" value=${typed} onInput=${setTyped} /><${LoadSession} /></div>
    <div class="sessions">
      ${saveError && html`<${Problem}>The chat was not saved. ${saveError}<//>`}
      ${search.error && html`<${Problem} onRetry=${search.reload}>${search.error}<//>`}
      <p class="hint" aria-live="polite">${found ? tally(found) : sessions.loaded && !sessions.items.length && "Your chats are saved here as you talk."}</p>
      <div>
        ${grouped(found?.sessions ?? sessions.items).map(
          ([name, members]) => html`<div key=${name}><p class="eyebrow" aria-hidden="true">${name}</p><ul aria-label=${name}>${members.map(row)}</ul></div>`,
        )}
      </div>
      ${sessions.error && html`<${Problem} onRetry=${() => sessions.refresh()}>${sessions.error}<//>`}
      ${!found && sessions.hasMore && html`<button class="quiet" onClick=${() => sessions.more()}>Show older chats</button>`}
    </div>
    ${renaming &&
    html`
      <${Dialog} title="Rename chat" action="Rename" onSubmit=${(form) => sessions.rename(renaming.id, form.get("title").trim())} onClose=${() => setRenaming(null)}>
        <${Field} label="Title">
          <input name="title" dir="auto" defaultValue=${renaming.title ?? ""} required pattern=".*\\S.*" maxlength="500" autocomplete="off" />
        <//>
      <//>
    `}
    ${deleting &&
    html`
      <${Dialog} title="Delete this chat?" action="Delete" danger onSubmit=${() => onDelete(deleting.id)} onClose=${() => setDeleting(null)}>
        <p>“${titleOf(deleting)}” will be deleted, with its messages and what Lyra learned from them. This cannot be undone.</p>
        <${VoiceWarning} about=${path`chat?session_id=${deleting.id}`} />
      <//>
    `}
  `;
}

function tally({ sessions: { length }, more }) {
  if (more) return `Showing ${length} of many. Add a word to narrow it down.`;
  return length ? `${length} found` : "No chat has those words. Try fewer, and whole ones.";
}
