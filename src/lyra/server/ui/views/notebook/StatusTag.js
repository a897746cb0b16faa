import { html } from "../../lib/preact.js";

export const STATUSES = { active: "Active", paused: "Paused", done: "Done", archived: "Archived" };
const COLOURS = { active: "cyan", paused: "amber" };

export function StatusTag({ status }) {
  return html`<span class="tag ${COLOURS[status] ?? ""}">${STATUSES[status]}</span>`;
}
