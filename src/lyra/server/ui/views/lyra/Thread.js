import { LocalTag } from "../../components/LocalTag.js";
import { formatDay } from "../../lib/format.js";
import { html } from "../../lib/preact.js";
import { link } from "../../lib/route.js";

const CLOSED = { resolved: "Resolved", faded: "Faded" };

export function Thread({ thread: { topic, project_id, text, status, at, local_only, withheld, sources } }) {
  return html`
    <div class="card stack self-thread">
      <div class="row">
        <h3 class="grow" dir="auto">${project_id ? html`<a href=${link(["projects", project_id])}>${topic}</a>` : topic}</h3>
        ${CLOSED[status] && html`<span class="tag">${CLOSED[status]}</span>`}
        ${local_only && html`<${LocalTag} />`}
        ${withheld && html`<span class="tag amber">Not in use: a source is outdated or muted</span>`}
        <time class="hint" datetime=${at}>${formatDay(at)}</time>
      </div>
      <p class="self-prose" dir="auto">${text}</p>
      ${sources.length > 0 &&
      html`
        <details class="self-more">
          <summary class="hint">What you said (${sources.length})</summary>
          <div class="stack">
            ${sources.map((source) => html`<blockquote class="quotation" dir="auto">${source.quote} <span class="hint">${formatDay(source.at)}</span></blockquote>`)}
          </div>
        </details>
      `}
    </div>
  `;
}
