import { useLayoutEffect, useRef, useState } from "../../lib/preact.js";

const NEAR_END_PX = 60;
const FAR_PX = 600;

/** Keeps a scroller at its end while that grows, unless the reader has moved up. */
export function useFollowing() {
  const scroller = useRef();
  const state = useRef({ following: true, lastTop: 0 }).current;
  const [far, setFar] = useState(false);
  const toEnd = () => (scroller.current.scrollTop = scroller.current.scrollHeight);

  useLayoutEffect(() => {
    const observer = new ResizeObserver(() => state.following && toEnd());
    observer.observe(scroller.current);
    observer.observe(scroller.current.firstElementChild);
    return () => observer.disconnect();
  }, []);

  // Only moving up counts as leaving: the end also drifts away when a reply grows.
  const onScroll = ({ currentTarget: { scrollTop, scrollHeight, clientHeight } }) => {
    const left = scrollHeight - scrollTop - clientHeight;
    if (left < NEAR_END_PX) state.following = true;
    else if (scrollTop < state.lastTop) state.following = false;
    state.lastTop = scrollTop;
    setFar(left > FAR_PX && !state.following);
  };

  const follow = (on) => {
    state.following = on;
    if (on) toEnd();
  };
  return { scroller, onScroll, follow, far };
}
