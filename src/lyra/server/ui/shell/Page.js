import { IconButton } from "../components/IconButton.js";
import { nudges } from "../lib/nudges.js";
import { html, useEffect } from "../lib/preact.js";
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

  return html`
    <header class="topbar">
      <${IconButton} icon="menu" label="Show menu" class="phone-only" aria-expanded=${String(drawer.open)} onClick=${drawer.show} />
      <h1 dir="auto">${title}</h1>
      ${actions && html`<div class="row tight">${actions}</div>`}
    </header>
    ${visitor.read_only && html`<p class="banner" role="note"><strong>Read-only.</strong> This login can look and search, but not chat or change anything.</p>`}
    ${tabs &&
    html`
      <nav class="tabs" aria-label="Sections">
        ${tabs.map(([label, to, current]) => html`<a href=${to} aria-current=${current ? "page" : null}>${label}</a>`)}
      </nav>
    `}
    ${!undisturbed && html`<${Nudges} />`}
    ${bare ? children : html`<div class="scroller" tabindex="0"><div class="page ${wide ? "wide" : ""}">${children}</div></div>`}
  `;
}
