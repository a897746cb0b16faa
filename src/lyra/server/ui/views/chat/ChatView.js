import { titleOf } from "../../lib/format.js";
import { html, useLayoutEffect, useState } from "../../lib/preact.js";
import { chatLink, route } from "../../lib/route.js";
import { status } from "../../lib/status.js";
import { useStore } from "../../lib/store.js";
import { ModelBanner } from "../../shell/ModelBanner.js";
import { Page } from "../../shell/Page.js";
import { Chat } from "./Chat.js";
import { Conversation } from "./conversation.js";
import { sessions } from "./sessions.js";

export function ChatView({ parts, query }) {
  const sessionId = parts[0] || null;
  const [conversation, setConversation] = useState(() => Conversation.open(sessionId));
  useStore(conversation);
  useStore(sessions);
  useStore(status);

  useLayoutEffect(() => {
    if (sessionId !== conversation.id) setConversation(Conversation.open(sessionId));
  }, [parts]);

  // A new chat gets its id with the first message.
  useLayoutEffect(() => {
    if (conversation.id && !sessionId) route.replace(chatLink(conversation.id));
  }, [conversation.id]);

  const listed = sessions.items.find((session) => session.id === conversation.id);
  return html`
    <${Page} title=${conversation.id ? titleOf(listed ?? conversation) : "New chat"} bare>
      <${ModelBanner} status=${status} />
      <${Chat} conversation=${conversation} position=${query.at ? Number(query.at) : null} starter=${!!status.model?.starter} />
    <//>
  `;
}
