import { html, useLayoutEffect, useRef, useState } from "../../lib/preact.js";
import { Message } from "./Message.js";

const PAGE_SIZE = 100;
const NEAR_END_PX = 60;

/** The latest messages, or those from `position` on. Follows a reply unless the reader scrolls up. */
export function Transcript({ conversation, position, starter }) {
  const { messages, phase } = conversation;
  const scroller = useRef();
  const following = useRef(true);
  const [earliest, setEarliest] = useState(Math.max(0, messages.length - PAGE_SIZE));
  const linked = position === null ? -1 : messages.findIndex((message) => message.position === position);
  const first = linked < 0 ? earliest : Math.min(earliest, Math.max(0, linked - 2));

  useLayoutEffect(() => {
    const box = scroller.current;
    const observer = new ResizeObserver(() => {
      if (following.current) box.scrollTop = box.scrollHeight;
    });
    observer.observe(box);
    observer.observe(box.firstElementChild);
    return () => observer.disconnect();
  }, []);

  useLayoutEffect(() => {
    if (linked < 0) return;
    following.current = false;
    scroller.current.querySelector(".linked").scrollIntoView({ block: "center" });
  }, [linked]);

  useLayoutEffect(() => {
    if (phase === "sending") following.current = true;
  }, [phase]);

  // Only moving up counts as leaving: the end also drifts away when a reply grows.
  const lastTop = useRef(0);
  const onScroll = ({ currentTarget: { scrollTop, scrollHeight, clientHeight } }) => {
    if (scrollHeight - scrollTop - clientHeight < NEAR_END_PX) following.current = true;
    else if (scrollTop < lastTop.current) following.current = false;
    lastTop.current = scrollTop;
  };

  // Unfolding something higher up must not pull the view back to the end.
  const onClick = ({ target }) => {
    if (target.closest("button") && !target.closest(".message:last-child")) following.current = false;
  };

  const last = messages.at(-1);
  const resend = phase === "idle" && last.asked ? () => conversation.send(last.asked) : null;

  return html`
    <div class="scroller" ref=${scroller} onScroll=${onScroll} onClick=${onClick}>
      <div class="transcript" role="log" aria-label="Messages">
        ${first > 0 &&
        html`
          <button class="quiet" onClick=${() => setEarliest(Math.max(0, first - PAGE_SIZE))}>
            Show earlier messages
          </button>
        `}
        ${messages.slice(first).map(
          (message) => html`
            <${Message}
              key=${message.id}
              message=${message}
              linked=${message === messages[linked]}
              quotesOpen=${starter && (message === last || !!message.recalled)}
              onResend=${message === last ? resend : null}
            />
          `,
        )}
      </div>
    </div>
  `;
}
