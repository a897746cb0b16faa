import { Loaded } from "../../components/Loaded.js";
import { Problem } from "../../components/Problem.js";
import { Section } from "../../components/Section.js";
import { useAction } from "../../lib/action.js";
import { html, useEffect } from "../../lib/preact.js";
import { link } from "../../lib/route.js";
import { ModelState } from "./ModelState.js";
import { retryFailed, useHealth } from "./requests.js";

const BUSY_MS = 1_500;
const STATES = { ok: ["Working", "cyan"], loading: ["Getting ready", "amber"], unavailable: ["Not working", "red"] };
const BACKUPS = { ok: STATES.ok, waiting: ["Tonight", "amber"], overdue: ["Overdue", "amber"], failing: STATES.unavailable, off: ["Off", "amber"] };
const WORK = {
  backup: "Making the nightly backup",
  briefing: "Writing the briefing",
  calendar: "Fetching a calendar",
  dream: "Tidying memory while idle",
  facts: "Reading messages for facts",
  "facts by model": "Reading messages with a model",
  "facts from an import": "Finding facts in an import",
  "submitted facts": "Finding facts in another app's text",
  import: "Importing a file",
  index: "Making text searchable",
  notify: "Sending a notification",
  prune: "Clearing old prompts",
  purge: "Erasing what was forgotten",
  remind: "Raising a reminder",
  summaries: "Summing up a chat",
  "sweep uploads": "Clearing old uploads",
};

export function Health() {
  const loaded = useHealth();
  const [run, busy, error] = useAction();
  useEffect(() => {
    const timer = loaded.data?.pending && setTimeout(loaded.reload, BUSY_MS);
    return () => clearTimeout(timer);
  }, [loaded.data]);
  const retry = html`<button class="small" disabled=${busy} onClick=${() => run(retryFailed)}>Try again now</button>`;

  return html`
    <${Loaded} from=${loaded}>
      ${({ store, model, embedder, backup, pending, troubles, notes }) => html`
        <${Section} title="Parts" actions=${model.state === "unavailable" && html`<a class="button small" href=${link(["settings", "models"])}>Check the models</a>`}>
          <ul class="list">${part("Language model", model)}${part("Recall by meaning", embedder)}${part("Database", { state: "ok", detail: store })}${backups(backup)}</ul>
        <//>
        <${Section} title="Background work" hint=${pending ? `${pending.toLocaleString()} waiting or under way.` : null} actions=${troubles.length > 0 && retry}>
          ${error && html`<${Problem}>${error}<//>`}
          ${troubles.length ? html`<ul class="list">${grouped(troubles).map(trouble)}</ul>` : html`<p class="card hint">Nothing has failed.</p>`}
        <//>
        ${notes.length > 0 && html`<${Section} title="Notes on your settings"><ul class="list">${notes.map((note) => html`<li>${note}</li>`)}</ul><//>`}
      `}
    <//>
  `;
}

function part(name, status) {
  const [words, colour] = STATES[status.state];
  return html`
    <li class="settings-part">
      <div class="grow"><strong>${name}</strong><${ModelState} status=${status} /></div>
      <span class="tag ${colour}">${words}</span>
    </li>
  `;
}

function backups(standing) {
  const { state, detail } = standing ?? { state: "off", detail: "Switched off by LYRA_BACKUP_DIR." };
  const [words, colour] = BACKUPS[state];
  return html`
    <li class="settings-part">
      <div class="grow"><strong>Nightly backups</strong><p class="hint">${detail}</p></div>
      <span class="tag ${colour}">${words}</span>
    </li>
  `;
}

/** One outage fails many jobs in the same way. */
const grouped = (troubles) => [...Map.groupBy(troubles, ({ kind, error, failed }) => `${kind} ${failed} ${error}`).values()];

function trouble([{ kind, error, failed }, ...alike]) {
  return html`
    <li class="settings-part">
      <div class="grow"><strong>${WORK[kind] ?? kind}</strong>${alike.length > 0 && ` × ${alike.length + 1}`}<p class="hint">${error}</p></div>
      <span class="tag ${failed ? "red" : "amber"}">${failed ? "Gave up" : "Will try again"}</span>
    </li>
  `;
}
