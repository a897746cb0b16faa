import { IconButton } from "../../components/IconButton.js";
import { html, useMemo, useRef } from "../../lib/preact.js";
import { useCamera, useSize } from "./camera.js";
import { HEIGHT, layOut } from "./layout.js";
import { nodeLink } from "./requests.js";

export function Picture({ nodes, ties }) {
  const frame = useRef();
  const size = useSize(frame);
  const stretch = Math.min(Math.max(size.width / size.height, 0.8), 1.6);
  const picture = useMemo(() => layOut(nodes, ties, stretch), [nodes, stretch]);
  const camera = useCamera(picture, size, nodes[0].id);

  // Chromium makes a tab stop of an SVG element that listens for focus, so only the links do.
  const node = (box) => html`
    <a
      key=${box.id}
      href=${nodeLink(box.id)}
      class="graph-node"
      data-kind=${box.kind}
      aria-current=${box.parent ? null : "true"}
      onFocus=${() => camera.reveal(box)}
    >
      ${box.lines[0] !== box.name && html`<title>${box.name}</title>`}
      <rect x=${box.x - box.width / 2} y=${box.y - HEIGHT / 2} width=${box.width} height=${HEIGHT} rx="10" />
      <text x=${box.x} y=${box.y + (box.caption ? 13 : 5)}>${`${box.lines[0]} `}</text>
      <text x=${box.x} y=${box.y - 5} class="graph-caption">${box.lines[1]}</text>
    </a>
  `;
  return html`
    <div class="graph-frame" ref=${frame}>
      <svg viewBox=${camera.viewBox} role="group" aria-label="The graph. Arrow keys move it, and plus and minus zoom." tabindex="0" ...${camera.handlers}>
        <g>${picture.lines.map(({ from, to, ended, across }) => html`<line x1=${from.x} y1=${from.y} x2=${to.x} y2=${to.y} class="${ended ? "ended" : ""} ${across ? "across" : ""}" />`)}</g>
        <g>${picture.boxes.map(node)}</g>
      </svg>
      <div class="graph-zoom">
        <${IconButton} icon="plus" label="Zoom in" onClick=${() => camera.zoom(1.25)} />
        <${IconButton} icon="minus" label="Zoom out" onClick=${() => camera.zoom(0.8)} />
        <${IconButton} icon="refresh" label="Reset the view" onClick=${camera.reset} />
      </div>
    </div>
  `;
}
