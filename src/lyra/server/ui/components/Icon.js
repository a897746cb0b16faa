import { html } from "../lib/preact.js";

const PATHS = {
  calendar: "M4 6h16v14H4zM4 11h16M8 3v5M16 3v5",
  close: "M6 6l12 12M18 6 6 18",
  delete: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
  down: "M17 13V4h4v9zM17 13l-4 8a3 3 0 0 1-3-3v-4H3l2-10h12",
  menu: "M4 7h16M4 12h16M4 17h16",
  plus: "M12 5v14M5 12h14",
  rename: "M4 20l1-5L16 4l4 4L9 19zM13 7l4 4",
  send: "M12 19V5M6 11l6-6 6 6",
  stop: "M7 7h10v10H7z",
  up: "M7 11v9H3v-9zM7 11l4-8a3 3 0 0 1 3 3v4h7l-2 10H7",
};

export function Icon({ name }) {
  return html`<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d=${PATHS[name]} /></svg>`;
}
