// The service worker. It keeps the offline page and nothing else: no answer of the API passes through it.

const CACHE = "lyra-offline";
const OFFLINE = "/ui/offline.html";
const KEPT = [
  OFFLINE,
  "/ui/offline.js",
  "/ui/theme.js",
  "/ui/icon.svg",
  "/ui/styles/base.css",
  "/ui/styles/controls.css",
  "/ui/styles/link.css",
  "/ui/vendor/inter-latin-wght-normal.woff2",
];
const PROXY_FAILURES = [502, 503, 504];

addEventListener("install", (event) => {
  event.waitUntil(caches.open(CACHE).then((cache) => cache.addAll(KEPT)).then(() => skipWaiting()));
});

addEventListener("fetch", (event) => {
  const { pathname } = new URL(event.request.url);
  const spare = event.request.mode === "navigate" && pathname === "/" ? OFFLINE : pathname;
  if (event.request.method === "GET" && KEPT.includes(spare)) event.respondWith(freshOr(event.request, spare));
});

async function freshOr(request, spare) {
  const fresh = await fetch(request).catch(() => null);
  if (fresh && !PROXY_FAILURES.includes(fresh.status)) return fresh;
  return (await caches.match(spare, { cacheName: CACHE })) ?? fresh ?? Response.error();
}

addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(showToday());
});

async function showToday() {
  const windows = await clients.matchAll({ type: "window", includeUncontrolled: true });
  const page = windows.find(({ url }) => new URL(url).pathname === "/");
  if (!page) return clients.openWindow("/#/today");
  page.postMessage("today");
  return page.focus();
}
