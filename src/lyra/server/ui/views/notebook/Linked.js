import { Icon } from "../../components/Icon.js";
import { IconButton } from "../../components/IconButton.js";
import { Section } from "../../components/Section.js";
import { formatDay, formatDue, titleOf } from "../../lib/format.js";
import { get, patch, path, put, remove } from "../../lib/http.js";
import { html } from "../../lib/preact.js";
import { chatLink, link } from "../../lib/route.js";
import { LinkDialog } from "./LinkDialog.js";

const recentChats = async () => (await get("/api/sessions", { limit: 200 })).sessions.map((chat) => [chat.id, titleOf(chat)]);
const openReminders = async () => (await get("/api/reminders", { status: "open", limit: 200 })).reminders.map(({ id, text }) => [id, text]);

/** A project's notes, reminders and chats. */
export function Linked({ project, address, changes, open }) {
  const { notes, reminders, chats } = project;
  const linkButton = (noun, family, load) => {
    const onPick = (id) => changes.apply(put(address + path`/${family}/${id}`));
    return html`<button data-writes class="small" onClick=${() => open(LinkDialog, { noun, load, onPick })}>Link a ${noun}</button>`;
  };
  const row = (id, icon, to, words, when, unlink) => html`
    <li key=${id}>
      <${Icon} name=${icon} />
      <a class="grow" dir="auto" href=${to}>${words}</a>
      ${when && html`<span class="hint">${when}</span>`}
      ${unlink && html`<${IconButton} data-writes icon="close" label="Unlink ${words}" onClick=${() => changes.attempt(unlink())} />`}
    </li>
  `;
  const ifLinked = (id, its) => project.linked.includes(id) && (() => remove(its));
  const note = ({ id, title }) => row(id, "file", link(["notes", id]), title, null, () => patch(path`/api/notes/${id}`, { project: null }));
  const reminder = ({ id, text, due, timed }) =>
    row(id, "bell", link(["today"]), text, due && formatDue(due, timed), ifLinked(id, path`/api/ui/notebook/projects/${project.id}/reminders/${id}`));
  const chat = (its) => row(its.id, "chat", chatLink(its.id), titleOf(its), formatDay(its.updated_at), ifLinked(its.id, address + path`/sessions/${its.id}`));

  return html`
    <${Section} title="Notes" hint=${!notes.length && "Write one, or choose this project when you edit a note."} actions=${html`<a data-writes class="button small" href=${link(["notes", "new"], { project: project.id })}>New note</a>`}>
      <ul class="list notebook-list">${notes.map(note)}</ul>
    <//>
    <${Section} title="Reminders" hint=${!reminders.length && "A reminder that names this project shows here."} actions=${linkButton("reminder", "reminders", openReminders)}>
      <ul class="list notebook-list">${reminders.map(reminder)}</ul>
    <//>
    <${Section} title="Chats" hint=${!chats.length && "A chat that names this project shows here."} actions=${linkButton("chat", "sessions", recentChats)}>
      <ul class="list notebook-list">${chats.map(chat)}</ul>
    <//>
  `;
}
