import { IconButton } from "../components/IconButton.js";
import { keep } from "../lib/kept.js";
import { html, useLayoutEffect, useState } from "../lib/preact.js";

export function ThemeButton() {
  const root = document.documentElement;
  const [light, setLight] = useState(root.dataset.theme === "light");
  useLayoutEffect(() => {
    root.dataset.theme = light ? "light" : "dark";
    keep("theme", root.dataset.theme);
    document.querySelector('meta[name="theme-color"]').content = getComputedStyle(root).getPropertyValue("--ground");
  }, [light]);

  return html`<${IconButton} icon=${light ? "moon" : "sun"} label=${light ? "Dark theme" : "Light theme"} onClick=${() => setLight(!light)} />`;
}
