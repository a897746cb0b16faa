import { IconButton } from "../components/IconButton.js";
import { nudges } from "../lib/nudges.js";
import { html, useEffect, useLayoutEffect, useRef } from "../lib/preact.js";
import { route } from "../lib/route.js";
import { useStore } from "../lib/store.js";
import { visitor } from "../lib/visitor.js";
import { drawer } from "./drawer.js";
import { Nudges } from "./Nudges.js";

/**
 * The frame of every view. `tabs` holds [label, link, whether it is current].
 * A `bare` view lays out and scrolls its own children; an `undisturbed` one gets no reminder cards.
 */
export function Page({ title, actions, tabs, wide, bare, undisturbed, children }) {
  useStore(drawer);
  useStore(nudges);
  const waiting = nudges.items.length;
  useEffect(() => {
    document.title = waiting ? `(${waiting}) Lyra` : "Lyra"; // no chat's title: it would enter the browser's history
  }, [waiting]);

  // A view's tabs and items share this frame, and must not inherit each other's place in it.
  const [scroller, tabBar] = [useRef(), useRef()];
  useLayoutEffect(() => {
    scroller.current?.scrollTo(0, 0);
    const tab = tabBar.current?.querySelector("[aria-current]");
    if (tab) tabBar.current.scrollLeft += tab.getBoundingClientRect().left - innerWidth / 2;
  }, [route.parts.join("/")]);

  return html`
    <header class="topbar">
      <${IconButton} icon="menu" label="Show menu" class="phone-only" aria-expanded=${String(drawer.open)} onClick=${drawer.show} />
      <h1 dir="auto">${title}</h1>
      ${actions && html`<div class="row tight">${actions}</div>`}
    </header>
    ${visitor.read_only && html`<p class="banner" role="note"><strong>Read-only.</strong> This login can look and search, but not chat or change anything.</p>`}
    ${tabs &&
    html`
      <nav class="tabs" aria-label="Sections" ref=${tabBar}>
        ${tabs.map(([label, to, current]) => html`<a href=${to} aria-current=${current ? "page" : null}>${label}</a>`)}
      </nav>
    `}
    ${!undisturbed && html`<${Nudges} />`}
    ${bare ? children : html`<div class="scroller" tabindex="0" ref=${scroller}><div class="page ${wide ? "wide" : ""}">${children}</div></div>`}
  `;
}
