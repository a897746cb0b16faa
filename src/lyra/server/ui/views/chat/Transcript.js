import { Dialog } from "../../components/Dialog.js";
import { Problem } from "../../components/Problem.js";
import { useAction } from "../../lib/action.js";
import { html, useLayoutEffect, useRef, useState } from "../../lib/preact.js";
import { visitor } from "../../lib/visitor.js";
import { useFollowing } from "./following.js";
import { Reply } from "./Reply.js";
import { Said } from "./Said.js";

export function Transcript({ conversation, position, starter }) {
  const { messages, phase, earlier, later, switches } = conversation;
  const { scroller, onScroll, follow, far } = useFollowing();
  const [run, busy, error] = useAction();
  const [leaving, setLeaving] = useState(null);
  const linked = position === null ? null : messages.find((message) => message.position === position);

  useLayoutEffect(() => {
    if (!linked) return;
    follow(false);
    scroller.current.querySelector(".linked").scrollIntoView({ block: "center" });
  }, [linked?.position]);

  useLayoutEffect(() => {
    if (phase === "replying") follow(true);
  }, [phase]);

  // Earlier messages go in above what is being read, which must stay where it is.
  const anchor = useRef();
  const showEarlier = () => {
    const element = scroller.current.querySelector(".message");
    anchor.current = { element, top: element.offsetTop };
    run(() => conversation.loadEarlier());
  };
  const scrolledTo = scroller.current?.scrollTop;
  useLayoutEffect(() => {
    if (anchor.current) scroller.current.scrollTop = scrolledTo + anchor.current.element.offsetTop - anchor.current.top;
    anchor.current = null;
  }, [messages[0].id]);

  const toLatest = async () => {
    if (later) await conversation.load();
    if (scroller.current) follow(true);
  };

  // Unfolding something higher up must not pull the view back to the end.
  const onClick = ({ target }) => {
    if (target.closest("button") && !target.closest(".message:last-child")) follow(false);
  };

  /** Messages from `index` on leave the chat and what they did is undone, so ask first if they did anything. */
  const branch = (index, work) => {
    const undone = messages.slice(index).flatMap(({ receipts }) => receipts ?? []).filter((receipt) => !receipt.undone);
    return undone.length || later ? setLeaving({ undone, work }) : work();
  };
  const onUndone = ({ kind }) => kind === "mode" && run(() => conversation.loadSwitches());

  const show = (message, index) => {
    const [before, after] = [messages[index - 1], messages[index + 1]];
    // Off the record, what was stored before stays as it is.
    const open = phase === "idle" && !busy && !visitor.read_only && (message.unrecorded || !switches.offTheRecord);
    const shared = {
      key: message.key ?? message.id,
      message,
      linked: message === linked,
      onUndone,
      onChoose: open ? (version) => branch(index, () => run(() => conversation.choose(message, version))) : null,
    };
    if (message.role !== "assistant") {
      const edit = (text) => branch(index + (text === message.content), () => conversation.redo(message, text));
      return html`<${Said} ...${shared} unanswered=${after?.role !== "assistant"} onEdit=${open && message.role === "user" ? edit : null} />`;
    }
    const regenerate = open && before?.role === "user" ? () => branch(index, () => conversation.redo(before)) : null;
    return html`<${Reply} ...${shared} receipts=${before?.receipts} quotesOpen=${starter && (!after || !!message.recalled)} onRegenerate=${regenerate} />`;
  };

  return html`
    <div class="scroller" ref=${scroller} onScroll=${onScroll} onClick=${onClick}>
      <div class="transcript" role="log" aria-label="Messages">
        ${earlier && html`<button class="quiet" disabled=${busy} onClick=${showEarlier}>Show earlier messages</button>`}
        ${messages.map(show)}
        ${later && html`<button class="quiet" disabled=${busy} onClick=${() => run(() => conversation.loadLater())}>Show later messages</button>`}
      </div>
    </div>
    <div class="chat-latest">${(far || later) && html`<button class="small" onClick=${toLatest}>Jump to the latest</button>`}</div>
    ${error && html`<div class="composer"><${Problem}>${error}<//></div>`}
    ${leaving &&
    html`
      <${Dialog} title="Go on from here?" action="Go on" onSubmit=${() => void leaving.work()} onClose=${() => setLeaving(null)}>
        <p>The talk from here on is kept as another version, but what it changed is undone${leaving.undone.length ? ":" : "."}</p>
        ${leaving.undone.length > 0 && html`<ul class="list">${leaving.undone.map(({ text }) => html`<li dir="auto">${text}</li>`)}</ul>`}
      <//>
    `}
  `;
}
