import { Conversation } from "../lib/conversation.js";
import { titleOf } from "../lib/format.js";
import { html, useEffect, useLayoutEffect, useRef, useState } from "../lib/preact.js";
import { chatLink, useRoute } from "../lib/route.js";
import { sessions } from "../lib/sessions.js";
import { status } from "../lib/status.js";
import { useStore } from "../lib/store.js";
import { Agenda } from "./Agenda.js";
import { Chat } from "./Chat.js";
import { IconButton } from "./IconButton.js";
import { ModelBanner } from "./ModelBanner.js";
import { Nudges } from "./Nudges.js";
import { Sidebar } from "./Sidebar.js";

export function App() {
  const [route, replaceRoute] = useRoute();
  const [conversation, setConversation] = useState(() => Conversation.open(route.sessionId));
  const [drawerOpen, setDrawerOpen] = useState(false);
  const menu = useRef();
  useStore(conversation);
  useStore(sessions);
  useStore(status);

  useEffect(() => {
    status.poll();
    sessions.refresh();
  }, []);

  useLayoutEffect(() => {
    if (route.sessionId !== conversation.id) setConversation(Conversation.open(route.sessionId));
  }, [route]);

  // A new chat gets its id with the first message.
  useLayoutEffect(() => {
    if (conversation.id && !route.sessionId && !route.agenda) replaceRoute(chatLink(conversation.id));
  }, [conversation.id]);

  const listed = sessions.items.find((session) => session.id === conversation.id);
  const title = conversation.id ? titleOf(listed ?? conversation) : "New chat";

  const dismissDrawer = () => {
    setDrawerOpen(false);
    menu.current.focus();
  };

  const remove = async (id) => {
    Conversation.stop(id);
    await sessions.remove(id);
    if (id === conversation.id) replaceRoute(chatLink(null));
  };

  return html`
    <div class="shell">
      <${Sidebar}
        open=${drawerOpen}
        agenda=${route.agenda}
        currentId=${conversation.id}
        onNavigate=${() => setDrawerOpen(false)}
        onDismiss=${dismissDrawer}
        onDelete=${remove}
      />
      <main>
        <header class="topbar">
          <${IconButton}
            icon="menu"
            label="Show chats"
            class="phone-only"
            aria-expanded=${String(drawerOpen)}
            buttonRef=${menu}
            onClick=${() => setDrawerOpen(true)}
          />
          <h1>${route.agenda ? "Agenda" : title}</h1>
        </header>
        <${ModelBanner} status=${status} />
        <${Nudges} />
        ${route.agenda
          ? html`<${Agenda} />`
          : html`<${Chat} conversation=${conversation} position=${route.position} starter=${!!status.model?.starter} />`}
      </main>
    </div>
  `;
}
