import { titleOf } from "../../lib/format.js";
import { html, useEffect, useLayoutEffect, useState } from "../../lib/preact.js";
import { chatLink, link, route } from "../../lib/route.js";
import { status } from "../../lib/status.js";
import { useStore } from "../../lib/store.js";
import { visitor } from "../../lib/visitor.js";
import { ModelBanner } from "../../shell/ModelBanner.js";
import { Page } from "../../shell/Page.js";
import { needsWelcome } from "../welcome/needed.js";
import { Chat } from "./Chat.js";
import { Conversation } from "./conversation.js";
import { Mood } from "./Mood.js";
import { sessions } from "./sessions.js";

export function ChatView({ parts, query }) {
  const sessionId = parts[0] || null;
  const position = /^\d{1,9}$/.test(query.at) ? Number(query.at) : null;
  const [conversation, setConversation] = useState(() => Conversation.open(sessionId, position));
  useStore(conversation);
  useStore(sessions);
  useStore(status);

  useLayoutEffect(() => {
    const inView = position === null || conversation.messages.some((message) => message.position === position);
    if (sessionId !== conversation.id) setConversation(Conversation.open(sessionId, position));
    else if (sessionId && !inView && conversation.phase === "idle") conversation.load(position);
  }, [parts]);

  // A new chat gets its id with the first message.
  useLayoutEffect(() => {
    if (conversation.id && !sessionId) route.replace(chatLink(conversation.id));
  }, [conversation.id]);

  // Out of the address at once, or a reload would put it back over what was typed since.
  useLayoutEffect(() => {
    if (!query.draft || sessionId || conversation.id) return;
    const typed = conversation.draft.trim();
    if (!typed.includes(query.draft.trim())) conversation.setDraft(typed ? `${typed}\n\n${query.draft}` : query.draft);
    route.replace(chatLink(null));
  }, [conversation, query.draft]);

  useEffect(() => {
    let open = true;
    const untouched = () => open && !conversation.id && !conversation.draft && !conversation.busy;
    if (untouched()) needsWelcome().then((needed) => needed && untouched() && route.replace(link(["welcome"])));
    return () => (open = false);
  }, [conversation]);

  const { stored, sealed } = conversation.switches;
  let title = conversation.id ? titleOf(sessions.items.find(({ id }) => id === conversation.id) ?? conversation) : visitor.read_only ? "Chats" : "New chat";
  if (sealed && !stored) title = "Off the record";
  return html`
    <${Page} title=${title} actions=${html`<${Mood} turns=${conversation.turns} />`} bare>
      <${ModelBanner} status=${status} />
      <${Chat} conversation=${conversation} position=${position} starter=${!!status.model?.starter} />
    <//>
  `;
}
