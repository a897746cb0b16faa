import { useLayoutEffect, useRef, useState } from "./preact.js";

/** Takes files dropped anywhere on the window, or the browser would leave Lyra for them. Gives whether some are over it. */
export function useDrop(onFiles) {
  const [over, setOver] = useState(false);
  const take = useRef();
  take.current = onFiles;
  useLayoutEffect(() => {
    const done = new AbortController();
    const listener = (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      const free = !document.querySelector("dialog[open]");
      setOver(free && event.type === "dragover");
      if (free && event.type === "drop") take.current(event.dataTransfer.files);
    };
    for (const type of ["dragover", "dragleave", "drop"]) addEventListener(type, listener, { signal: done.signal });
    return () => done.abort();
  }, []);
  return over;
}
