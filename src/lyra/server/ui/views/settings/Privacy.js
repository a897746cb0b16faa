import { Icon } from "../../components/Icon.js";
import { Loaded } from "../../components/Loaded.js";
import { Section } from "../../components/Section.js";
import { html } from "../../lib/preact.js";
import { link } from "../../lib/route.js";
import { visitor } from "../../lib/visitor.js";
import { usePrivacy } from "./requests.js";
import { chainWords, ROLES } from "./words.js";

export function Privacy() {
  return html`
    <${Loaded} from=${usePrivacy()}>
      ${({ clouds: backends, roles, neo4j }) => {
        const clouds = backends.map((backend) => ({ ...backend, uses: usesOf(backend, roles) }));
        return html`
          <${Section} title="What goes to a cloud" actions=${visitor.owner && html`<a class="button small" href=${link(["settings", "models"])}>Change who does what</a>`}>
            ${!clouds.some(({ uses }) => uses.length) &&
            html`<p class="card settings-headline"><${Icon} name="lock" /><strong>No cloud model is sent anything you say.</strong></p>`}
            ${clouds.map(cloudCard)}
            ${neo4j &&
            html`<p class="card">
              A Neo4j server ${neo4j === "cloud" ? "in a cloud" : "on the owner's network"} gets the names in your graph and how they are related,
              ${neo4j === "cloud" ? " except" : " even"} what is local only. It gets no messages.
            </p>`}
          <//>
        `;
      }}
    <//>
    <${Section} title="What else to know">
      <ul class="list settings-facts">
        <li><p><strong>Local only.</strong> A chat, project or import with this mark never reaches a cloud model, nor does anything made from it.</p></li>
        <li><p><strong>Off the record.</strong> Such a chat is not stored, but the model that replies still reads it.</p></li>
        <li><p><strong>Comparing models.</strong> While you <a href=${link(["lyra", "learning"])}>compare two backends</a>, each writes some of her replies, and sees what replies need.</p></li>
        <li><p><strong>Notifications.</strong> A reminder's text goes to the <a href=${link(["settings", "notifications"])}>channels that you add</a>.</p></li>
        <li><p><strong>Other apps.</strong> One that you connect, as by MCP, reads what it asks for, and may pass that to its own model.</p></li>
        ${!visitor.owner && html`<li><p><strong>The owner.</strong> Whoever runs this Lyra chooses the models, and can read what she stores.</p></li>`}
        <li><p><strong>No telemetry.</strong> Models are downloaded from Hugging Face, which is sent nothing that you say.</p></li>
      </ul>
    <//>
  `;
}

function usesOf(backend, roles) {
  const uses = Object.entries(ROLES).flatMap(([role, { name, sees }]) => {
    const at = roles[role].indexOf(backend.name);
    return at < 0 ? [] : [[name, at ? `${sees}, but only after a failure of ${chainWords(roles[role].slice(0, at))}` : sees]];
  });
  if (backend.compared) uses.push(["Your comparison", ROLES.SPEAK_LLM.sees]);
  return backend.embeds ? [...uses, ["Indexing", "every message, fact, note and document, and what you search for"]] : uses;
}

function cloudCard({ name, host, uses }) {
  return html`
    <div class="card stack" key=${name}>
      <h3 class="settings-headline ${uses.length ? "amber" : ""}"><${Icon} name="cloud" />${host ? `${name}, at ${host}` : name}</h3>
      ${uses.length
        ? html`<dl class="settings-uses">${uses.map(([use, sees]) => html`<dt>${use}</dt><dd>Gets ${sees}.</dd>`)}</dl>`
        : html`<p class="hint">It has no role, so it gets nothing.</p>`}
    </div>
  `;
}
