import { html, useLayoutEffect, useRef } from "../../lib/preact.js";
import { visitor } from "../../lib/visitor.js";
import { Composer } from "./Composer.js";
import { Problem } from "../../components/Problem.js";
import { Transcript } from "./Transcript.js";
import { Welcome } from "./Welcome.js";

export function Chat({ conversation, position, starter }) {
  const { id, phase, messages, error } = conversation;
  const input = useRef();

  // On a touch screen, focus would raise the keyboard over what was just opened.
  useLayoutEffect(() => {
    if (matchMedia("(pointer: fine)").matches) input.current?.focus();
  }, [conversation]);

  const suggest = (text) => {
    conversation.setDraft(text);
    input.current.focus();
  };

  let body;
  if (messages.length) {
    body = html`<${Transcript} key=${id} conversation=${conversation} position=${position} starter=${starter} />`;
  } else if (phase === "unloaded") {
    body = html`
      <div class="scroller centred">
        <${Problem} onRetry=${conversation.retry}>This chat could not be opened. ${error}<//>
      </div>
    `;
  } else if (visitor.read_only && !id) {
    body = html`<div class="scroller centred"><p class="hint">Choose a chat to read it.</p></div>`;
  } else if (conversation.switches.sealed) {
    body = html`<div class="scroller centred"><p class="hint">This chat was off the record, and nothing of it is left.</p></div>`;
  } else {
    body = html`<div class="scroller centred">${phase !== "loading" && !visitor.read_only && html`<${Welcome} onPick=${suggest} />`}</div>`;
  }
  if (visitor.read_only) return body;
  return html`${body}<${Composer} key="composer" conversation=${conversation} inputRef=${input} />`;
}
