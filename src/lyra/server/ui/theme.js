// A classic script, so that it runs before the first paint.
try {
  document.documentElement.dataset.theme = localStorage.getItem("lyra.theme") ?? "dark";
} catch {
  // Storage is blocked, so it stays dark.
}
