import { Markdown } from "../../components/Markdown.js";
import { Problem } from "../../components/Problem.js";
import { Section } from "../../components/Section.js";
import { useAction } from "../../lib/action.js";
import { post, zone } from "../../lib/http.js";
import { html, useEffect, useState } from "../../lib/preact.js";
import { status } from "../../lib/status.js";
import { useStore } from "../../lib/store.js";
import { visitor } from "../../lib/visitor.js";
import { sessions } from "../chat/sessions.js";
import { formatSeconds } from "../settings/words.js";

const SLOW_SECONDS = 15;
const reveal = (card) => card?.scrollIntoView({ block: "nearest" });

/** A real first turn, timed. What is said is kept even while there is no model to answer. */
export function FirstMemory({ onDone }) {
  useStore(status);
  const [text, setText] = useState("");
  const [turn, setTurn] = useState(null);
  const [slow, setSlow] = useState(false);
  const [run, busy, error] = useAction();
  useEffect(() => {
    const timer = busy && setTimeout(() => setSlow(true), SLOW_SECONDS * 1000);
    return () => clearTimeout(timer);
  }, [busy]);

  const tell = (event) => {
    event.preventDefault();
    setSlow(false);
    run(async () => {
      const began = performance.now();
      const answer = await post("/chat", { message: text, tz: zone(), session_id: turn?.session_id });
      setTurn({ ...answer, text, seconds: (performance.now() - began) / 1000 });
      setText((typed) => (typed === text ? "" : typed));
      sessions.refresh();
    });
  };
  const noReply = status.model?.state === "loading" ? "She will answer once the model is ready." : `She could not answer: ${turn?.degraded}`;

  return html`
    <${Section} title="${visitor.owner ? "2 · " : ""}Tell her something to remember">
      <form class="row" onSubmit=${tell}>
        <input class="grow" dir="auto" aria-label="Something to remember" placeholder="My dog is called Biscuit" value=${text} onInput=${({ target }) => setText(target.value)} />
        <button class=${turn ? "" : "primary"} disabled=${busy || !text.trim()}>Tell her</button>
      </form>
      ${busy && html`<progress aria-label="Waiting for her reply" />`} ${error && html`<${Problem}>${error}<//>`}
      <div class="stack" aria-live="polite">
        ${slow && html`<p class="notice amber">This model is slow here: this reply needed over ${SLOW_SECONDS} seconds. If that lasts, a smaller one, a faster server or a cloud key will feel better.</p>`}
        ${turn &&
        html`
          <div class="card stack" ref=${reveal}>
            <span class="eyebrow pink">Remembered</span>
            <blockquote class="quotation" dir="auto">${turn.text}</blockquote>
            ${turn.receipts.filter(({ text }) => !text.endsWith(turn.text)).map(({ text }) => html`<p class="hint cyan" dir="auto">${text}</p>`)}
            ${turn.degraded ? html`<p class="hint">${noReply}</p>` : html`<${Markdown} text=${turn.reply} />`}
            <div class="row">
              <p class="hint grow">${!turn.degraded && `She answered in ${formatSeconds(turn.seconds)}. `}Ask her about it in any chat, on any day.</p>
              <button class="primary" onClick=${() => onDone(turn.session_id)}>Keep talking</button>
            </div>
          </div>
        `}
      </div>
    <//>
  `;
}
