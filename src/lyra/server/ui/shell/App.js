import { Problem } from "../components/Problem.js";
import { useLoad } from "../lib/load.js";
import { nudges } from "../lib/nudges.js";
import { html, useEffect } from "../lib/preact.js";
import { route } from "../lib/route.js";
import { status } from "../lib/status.js";
import { useStore } from "../lib/store.js";
import { visitor } from "../lib/visitor.js";
import { drawer } from "./drawer.js";
import { Page } from "./Page.js";
import { Sidebar } from "./Sidebar.js";
import { VIEWS } from "./views.js";

export function App() {
  useStore(route);
  useStore(drawer);
  const name = Object.hasOwn(VIEWS, route.view) ? route.view : "chat";
  const { data, error } = useLoad(async () => ({ name, View: await VIEWS[name]() }), [name]);

  useEffect(() => {
    status.poll();
    nudges.poll();
  }, []);

  return html`
    <div class="shell ${visitor.read_only ? "read-only" : ""}">
      <button class="skip" onClick=${() => document.querySelector("main").focus()}>Skip to content</button>
      <${Sidebar} view=${name} />
      <main tabindex="-1" inert=${drawer.open}>
        ${data?.name === name
          ? html`<${data.View} parts=${route.parts} query=${route.query} />`
          : html`
              <${Page} title="Lyra" undisturbed>
                ${error
                  ? html`<${Problem} onRetry=${() => location.reload()}>This view could not be loaded. Is Lyra running?<//>`
                  : html`<p class="hint loading" role="status">Loading…</p>`}
              <//>
            `}
      </main>
    </div>
  `;
}
