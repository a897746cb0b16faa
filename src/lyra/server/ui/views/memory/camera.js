import { useLayoutEffect, useRef, useState } from "../../lib/preact.js";

const [SMALLEST, READABLE, LARGEST, MARGIN, SLOP, KEY_STEP] = [0.25, 0.75, 3, 40, 5, 60];
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

export function useSize(element) {
  const [size, setSize] = useState({ width: 600, height: 400 });
  useLayoutEffect(() => {
    const box = element.current;
    const measure = () => box.clientWidth && setSize({ width: box.clientWidth, height: box.clientHeight });
    const observer = new ResizeObserver(measure);
    measure();
    observer.observe(box);
    return () => observer.disconnect();
  }, []);
  return size;
}

/** All of the picture, or its centre if that would make the labels too small. */
function fitted({ left, right, top, bottom }, { width, height }) {
  const scale = Math.min((width - MARGIN) / (right - left), (height - MARGIN) / (bottom - top), 1.15);
  return scale < READABLE ? { x: 0, y: 0, scale: READABLE } : { x: (left + right) / 2, y: (top + bottom) / 2, scale };
}

/** Panning and zooming by mouse, touch and keys. Each new `subject` starts fitted. */
export function useCamera(picture, size, subject) {
  const [moved, setMoved] = useState(null);
  const gesture = useRef({ pointers: new Map(), travelled: 0 }).current;
  const current = (state) => (state?.subject === subject ? state : fitted(picture, size));
  const view = current(moved);

  /** Zooms about the point `px`, `py` from the middle of the screen, and moves by `dx`, `dy`. */
  const move = ({ dx = 0, dy = 0, by = 1, px = 0, py = 0 }) =>
    setMoved((state) => {
      const { x, y, scale: old } = current(state);
      const scale = clamp(old * by, SMALLEST, LARGEST);
      return {
        subject,
        scale,
        x: clamp(x + (px + dx) / old - px / scale, picture.left, picture.right),
        y: clamp(y + (py + dy) / old - py / scale, picture.top, picture.bottom),
      };
    });

  const release = (event) => gesture.pointers.delete(event.pointerId);
  const handlers = {
    onPointerDown(event) {
      gesture.pointers.set(event.pointerId, event);
      gesture.travelled = 0;
    },
    onPointerMove(event) {
      const last = gesture.pointers.get(event.pointerId);
      if (!last) return;
      const other = [...gesture.pointers.values()].find((each) => each !== last);
      const apart = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
      gesture.pointers.set(event.pointerId, event);
      gesture.travelled += apart(event, last);
      if (other) move({ by: apart(event, other) / (apart(last, other) || 1) });
      else move({ dx: last.clientX - event.clientX, dy: last.clientY - event.clientY });
    },
    onPointerUp: release,
    onPointerCancel: release,
    onPointerLeave: release,
    onDragStart: (event) => event.preventDefault(),
    onClick: (event) => event.detail && gesture.travelled > SLOP && event.preventDefault(), // a drag is no choice
    onWheel(event) {
      event.preventDefault();
      const { left, top } = event.currentTarget.getBoundingClientRect();
      move({ by: Math.exp(-event.deltaY / 500), px: event.clientX - left - size.width / 2, py: event.clientY - top - size.height / 2 });
    },
    onKeyDown(event) {
      const [arrow, by] = [ARROWS[event.key], { "+": 1.25, "=": 1.25, "-": 0.8 }[event.key]];
      if (event.altKey || event.ctrlKey || event.metaKey || !(arrow || by)) return;
      event.preventDefault();
      move(arrow ? { dx: arrow[0] * KEY_STEP, dy: arrow[1] * KEY_STEP } : { by });
    },
  };

  const [width, height] = [size.width / view.scale, size.height / view.scale];
  return {
    handlers,
    viewBox: `${view.x - width / 2} ${view.y - height / 2} ${width} ${height}`,
    zoom: (by) => move({ by }),
    reset: () => setMoved(null),
    reveal(box) {
      const hidden = Math.abs(box.x - view.x) > (width - box.width) / 2 || Math.abs(box.y - view.y) > (height - MARGIN) / 2;
      if (hidden && !gesture.pointers.size) setMoved({ subject, scale: view.scale, x: box.x, y: box.y });
    },
  };
}
