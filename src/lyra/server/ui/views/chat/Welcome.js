import { html } from "../../lib/preact.js";

const OPENERS = [
  ["Introduce yourself", "My name is "],
  ["Give her something to keep", "Something I don't want to forget: "],
  ["Ask about an earlier chat", "What did I tell you about "],
];

export function Welcome({ onPick }) {
  return html`
    <div class="welcome">
      <img src="/ui/icon.svg" alt="" width="72" height="72" />
      <h2>What's on your mind?</h2>
      <p>
        Lyra remembers what you say, in your own words. Tell her something, then ask about it in a new chat.
      </p>
      <div class="openers">
        ${OPENERS.map(([label, text]) => html`<button onClick=${() => onPick(text)}>${label}</button>`)}
      </div>
    </div>
  `;
}
