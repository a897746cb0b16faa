import { link, route } from "./route.js";

/** Browsers offer a service worker only on localhost and over HTTPS. The page works without one. */
export function startWorker() {
  const workers = navigator.serviceWorker;
  if (!workers) return;
  workers.onmessage = ({ data }) => data === "today" && route.go(link(["today"]));
  workers.register("/ui/worker.js", { scope: "/" }).catch((failure) => console.warn(`No offline page: ${failure.message}`));
}
