import { useEffect, useRef, useState } from "./preact.js";

/** Fetches now and whenever `inputs` change. The last `data` stays in view meanwhile. */
export function useLoad(fetcher, inputs = []) {
  const [state, setState] = useState({ data: null, error: null });
  const latest = useRef({ asked: 0 }).current;
  latest.fetcher = fetcher;

  const reload = async () => {
    const mine = ++latest.asked; // a slow answer must not replace a newer one
    try {
      const data = await latest.fetcher();
      if (mine === latest.asked) setState({ data, error: null });
    } catch (failure) {
      if (mine === latest.asked) setState(({ data }) => ({ data, error: failure.message }));
    }
  };
  useEffect(() => void reload(), inputs);
  return { ...state, reload };
}

/** `value`, once it has stopped changing. */
export function useSettled(value, ms = 200) {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), ms);
    return () => clearTimeout(timer);
  }, [value]);
  return settled;
}

/** The list `name` from the first `pages` pages of a route. */
export async function firstPages(fetchPage, name, pages) {
  const items = [];
  let cursor = null;
  for (let n = 0; n < pages && (n === 0 || cursor); n++) {
    const page = await fetchPage(cursor);
    items.push(...page[name]);
    cursor = page.next_cursor;
  }
  return { items, hasMore: Boolean(cursor) };
}
