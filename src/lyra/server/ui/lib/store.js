import { useLayoutEffect, useState } from "./preact.js";

/** State that outlives the components that show it. */
export class Store {
  listeners = new Set();

  update(changes) {
    Object.assign(this, changes);
    for (const listener of this.listeners) listener();
  }
}

/** Render again whenever `store` is updated. */
export function useStore(store) {
  const [, setVersion] = useState(0);
  useLayoutEffect(() => {
    const listener = () => setVersion((version) => version + 1);
    store.listeners.add(listener);
    return () => store.listeners.delete(listener);
  }, [store]);
}
