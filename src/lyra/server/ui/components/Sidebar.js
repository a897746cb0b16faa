import { html, useEffect, useRef } from "../lib/preact.js";
import { AGENDA_LINK, chatLink } from "../lib/route.js";
import { Icon } from "./Icon.js";
import { IconButton } from "./IconButton.js";
import { SessionList } from "./SessionList.js";

/** Always in view on a wide screen; a drawer on a narrow one. */
export function Sidebar({ open, agenda, currentId, onNavigate, onDismiss, onDelete }) {
  const close = useRef();
  useEffect(() => {
    if (open) close.current.focus();
  }, [open]);

  const onKeyDown = (event) => {
    if (open && event.key === "Escape" && !event.target.closest("dialog")) onDismiss();
  };

  return html`
    <nav class="sidebar ${open ? "open" : ""}" aria-label="Chats" onKeyDown=${onKeyDown}>
      <div class="brand">
        <img src="/ui/icon.svg" alt="" width="32" height="32" />
        <span>Lyra</span>
        <${IconButton} icon="close" label="Hide chats" class="phone-only" buttonRef=${close} onClick=${onDismiss} />
      </div>
      <a class="button new-chat" href=${chatLink(null)} onClick=${onNavigate}><${Icon} name="plus" />New chat</a>
      <a class="button agenda-link" href=${AGENDA_LINK} aria-current=${agenda ? "page" : null} onClick=${onNavigate}>
        <${Icon} name="calendar" />Agenda
      </a>
      <${SessionList} currentId=${currentId} onNavigate=${onNavigate} onDelete=${onDelete} />
    </nav>
    ${open && html`<div class="scrim phone-only" onClick=${onDismiss}></div>`}
  `;
}
