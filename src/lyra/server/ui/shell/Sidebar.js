import { Icon } from "../components/Icon.js";
import { IconButton } from "../components/IconButton.js";
import { nudges } from "../lib/nudges.js";
import { html, useEffect, useRef } from "../lib/preact.js";
import { chatLink, link } from "../lib/route.js";
import { useStore } from "../lib/store.js";
import { SessionList } from "../views/chat/SessionList.js";
import { drawer } from "./drawer.js";
import { ThemeButton } from "./ThemeButton.js";

const NOTEBOOK = ["projects", "notes", "ledgers"];

/** Always in view on a wide screen; a drawer on a narrow one. */
export function Sidebar({ view }) {
  const close = useRef();
  useStore(drawer);
  useStore(nudges);
  useEffect(() => {
    if (!drawer.open) return;
    close.current.focus();
    const wide = matchMedia("(width > 48rem)");
    wide.onchange = drawer.hide;
    return () => {
      wide.onchange = null;
      document.querySelector(".topbar .phone-only")?.focus();
    };
  }, [drawer.open]);

  const onKeyDown = (event) => {
    if (event.key === "Escape" && !event.target.closest("dialog")) drawer.hide();
  };
  const item = (to, icon, label, { current = view === to, count } = {}) => html`
    <a class="nav-item" href=${link([to])} aria-current=${current ? "page" : null}>
      <${Icon} name=${icon} />${label}${count > 0 && html`<span class="count" aria-hidden="true">${count}</span>`}
    </a>
  `;

  return html`
    <nav class="sidebar ${drawer.open ? "open" : ""}" aria-label="Main" onKeyDown=${onKeyDown} onClick=${({ target }) => target.closest("a") && drawer.hide()}>
      <div class="brand">
        <img src="/ui/icon.svg" alt="" width="32" height="32" />
        <span>Lyra</span>
        <${IconButton} icon="close" label="Hide menu" class="phone-only" buttonRef=${close} onClick=${drawer.hide} />
      </div>
      <div class="nav-group">
        <a data-writes class="nav-item new-chat" href=${chatLink(null)}><${Icon} name="plus" />New chat</a>
        ${item("today", "calendar", "Today", { count: nudges.items.length })}
        ${item("memory", "memory", "Memory")}
        ${item("projects", "notebook", "Notebook", { current: NOTEBOOK.includes(view) })}
        ${item("library", "library", "Library")}
      </div>
      <${SessionList} />
      <div class="nav-foot">${item("lyra", "star", "Lyra")}${item("settings", "settings", "Settings")}<${ThemeButton} /></div>
    </nav>
    ${drawer.open && html`<div class="scrim phone-only" onClick=${drawer.hide}></div>`}
  `;
}
