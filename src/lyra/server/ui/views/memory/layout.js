// Places the graph as a tree around its centre. A relation is written inside the box that it
// leads to, and a box moves outwards until it is free, so no two labels can meet.

export const HEIGHT = 44;
const [PADDING, GAP, REACH, STEP, LONGEST] = [12, 10, 96, 6, 22];

const pen = document.createElement("canvas").getContext("2d");

function widthOf(text, font) {
  pen.font = `${font} Inter, system-ui, sans-serif`;
  return pen.measureText(text).width * 1.05; // the font may still be on its way
}

const clip = (text) => ([...text].length > LONGEST ? `${[...text].slice(0, LONGEST - 1).join("")}…` : text);

function captionOf({ tie, parent, kind, id }) {
  if (!tie) return kind === "you" ? "" : kind;
  const relation = `${tie.ended ? "once: " : ""}${tie.relation.replaceAll("_", " ")}`;
  return tie.target === id ? relation : `${relation} → ${parent.name}`;
}

const meet = (a, b) => Math.abs(a.x - b.x) < (a.width + b.width) / 2 + GAP && Math.abs(a.y - b.y) < HEIGHT + GAP;
const leaves = (box) => box.children.reduce((sum, child) => sum + leaves(child), 0) || 1;

/** `nodes` come nearest first. `stretch` is how much wider than tall the picture should be. */
export function layOut(nodes, ties, stretch) {
  const boxes = new Map();
  for (const node of nodes) {
    const box = { ...node, children: [] };
    for (const earlier of boxes.values()) {
      box.tie = ties.find(({ source, target }) => (source === earlier.id && target === node.id) || (target === earlier.id && source === node.id));
      box.parent = earlier;
      if (box.tie) break;
    }
    if (!box.tie) box.parent = boxes.get(nodes[0].id);
    box.parent?.children.push(box);
    box.caption = captionOf(box);
    box.lines = [clip(box.name), clip(box.caption)];
    box.width = Math.max(widthOf(box.lines[0], "600 14px"), widthOf(box.lines[1], "11px"), 40) + 2 * PADDING;
    boxes.set(node.id, box);
  }

  const placed = [];
  for (const box of boxes.values()) {
    if (!box.parent) Object.assign(box, { x: 0, y: 0, radius: 0, from: -Math.PI, arc: 2 * Math.PI });
    else {
      const angle = box.from + box.arc / 2 + Math.PI / 2;
      box.radius = box.parent.radius + REACH * (box.parent.parent ? 0.8 : 1.3) - STEP;
      do {
        box.radius += STEP;
        box.x = box.radius * Math.cos(angle) * stretch;
        box.y = box.radius * Math.sin(angle);
      } while (placed.some((other) => meet(box, other)));
    }
    let from = box.from;
    for (const child of box.children) {
      Object.assign(child, { from, arc: (box.arc * leaves(child)) / leaves(box) });
      from += child.arc;
    }
    placed.push(box);
  }

  const edge = (pick, side) => pick(...placed.map(side));
  return {
    boxes: placed,
    lines: ties.map((tie) => ({
      from: boxes.get(tie.source),
      to: boxes.get(tie.target),
      ended: tie.ended,
      across: !placed.some((box) => box.tie === tie), // no branch of the tree
    })),
    left: edge(Math.min, (box) => box.x - box.width / 2),
    right: edge(Math.max, (box) => box.x + box.width / 2),
    top: edge(Math.min, (box) => box.y - HEIGHT / 2),
    bottom: edge(Math.max, (box) => box.y + HEIGHT / 2),
  };
}
