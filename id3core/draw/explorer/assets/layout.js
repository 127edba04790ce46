// A tidy layout for boxes of any size. "Along" runs from the root to the leaves, and "across" from sibling to sibling.
// A branch's label is part of its child's box, so labels cannot overlap.

const LABEL_GAP = 7;
const INDENT = 30;
const MAX_BRANCH_WIDTH = 30;

// Each outline lists, level by level, the [low, high] extent of a subtree. Gives offsets that pack them tightly.
function pack(outlines, gap) {
  const reach = [];
  return outlines.map((outline) => {
    const clearances = outline
      .slice(0, reach.length)
      .map(([low], level) => reach[level] + (level ? 1.8 : 1) * gap - low);
    const offset = clearances.length ? Math.max(...clearances) : 0;
    outline.forEach(([, high], level) => (reach[level] = offset + high));
    return offset;
  });
}

// Packing from both ends and taking the mean spreads small subtrees evenly between large ones.
// A roomy layout goes on to stand all siblings equally far apart.
function centredOffsets(outlines, gap, roomy) {
  const mirrored = outlines.map((outline) => outline.map(([low, high]) => [-high, -low])).reverse();
  const fromEnd = pack(mirrored, gap).reverse();
  const offsets = pack(outlines, gap).map((offset, i) => (offset - fromEnd[i]) / 2);
  if (roomy) {
    const step = Math.max(0, ...offsets.slice(1).map((offset, i) => offset - offsets[i]));
    return offsets.map((_, i) => (i - (offsets.length - 1) / 2) * step);
  }
  const middle = (offsets[0] + offsets.at(-1)) / 2;
  return offsets.map((offset) => offset - middle);
}

function placeAcross(boxes, gap, roomy) {
  for (const box of boxes.toReversed()) {
    box.outline = [[-box.breadth / 2, box.breadth / 2]];
    centredOffsets(
      box.children.map((child) => child.outline),
      gap,
      roomy,
    ).forEach((offset, i) => {
      box.children[i].offset = offset;
      box.children[i].outline.forEach(([low, high], level) => {
        box.outline[level + 1] = [box.outline[level + 1]?.[0] ?? offset + low, offset + high];
      });
    });
  }
  for (const box of boxes) box.across = box.parent ? box.parent.across + box.offset : 0;
}

// Each level has room for its curves (more for a wide fan), then its labels, then its cards.
function placeAlong(boxes) {
  const levels = [];
  for (const box of boxes) {
    const level = (box.level = levels[box.depth] ??= { fan: 0, label: 0, card: 0 });
    level.fan = Math.max(level.fan, Math.abs(box.offset ?? 0));
    level.label = Math.max(level.label, box.labelLength);
    level.card = Math.max(level.card, box.length + box.overhang);
  }
  let end = 0;
  levels.forEach((level, depth) => {
    level.curveStart = end;
    level.curveEnd = depth ? end + 24 + Math.min(level.fan * 0.09, 140) : 0;
    level.start = depth ? level.curveEnd + level.label + LABEL_GAP : 0;
    end = level.start + level.card;
  });
}

// Branches leave their parent side by side, each as wide as its share of all rows.
function routeBranches(parent, allRows, point) {
  const widths = parent.children.map((box) => (MAX_BRANCH_WIDTH * (box.rows ?? box.node.rows)) / allRows);
  let edge = parent.across - widths.reduce((sum, width) => sum + width, 0) / 2;
  parent.children.forEach((box, i) => {
    const from = edge + widths[i] / 2;
    const { curveStart, curveEnd, start } = box.level;
    const middle = (curveStart + curveEnd) / 2;
    edge += widths[i];
    box.branchWidth = Math.max(1.5, widths[i]);
    box.branch =
      `M${point(from, parent.level.start + parent.length - 2)}L${point(from, curveStart)}` +
      `C${point(from, middle)} ${point(box.across, middle)} ${point(box.across, curveEnd)}L${point(box.across, start + 2)}`;
  });
}

// Takes boxes, parents first, each with a `size` of { width, height, labelWidth, labelHeight, toggleWidth }.
// Gives each its card's corner (x, y), its `frame` (card and label) and the path of its `branch`.
function layOut(boxes, topDown, roomy) {
  for (const box of boxes) {
    const { width, height, labelWidth, labelHeight } = box.size;
    box.breadth = topDown ? Math.max(width, labelWidth) : Math.max(height, labelHeight);
    box.length = topDown ? height : width;
    box.overhang = topDown || box.open ? 0 : Math.max(0, box.size.toggleWidth - 8); // keeps branches off a count
    box.labelLength = topDown ? labelHeight : labelWidth;
  }
  placeAcross(boxes, topDown ? (roomy ? 20 : 12) : 8, roomy);
  placeAlong(boxes);
  const turn = (across, along) => (topDown ? [across, along] : [along, across]);
  const point = (across, along) =>
    turn(across, along)
      .map((value) => value.toFixed(1))
      .join(" ");
  for (const box of boxes) {
    const { start } = box.level;
    [box.x, box.y] = turn(box.across - (topDown ? box.size.width : box.size.height) / 2, start);
    const [left, top] = turn(box.across - box.breadth / 2, start - box.labelLength - LABEL_GAP);
    const [right, bottom] = turn(
      box.across + box.breadth / 2,
      start + box.length + (topDown ? 12 : box.size.toggleWidth),
    );
    box.frame = { left, top, right, bottom };
    routeBranches(box, boxes[0].node.rows, point);
  }
  return boxes;
}

// For a narrow stage: one box under another like the lines of an outline, each with its label above it.
function layOutAsList(boxes) {
  let bottom = 0;
  for (const box of boxes) {
    const { width, height, labelWidth, labelHeight, toggleWidth } = box.size;
    const top = box.parent ? bottom + 8 : 0;
    box.x = INDENT * box.depth;
    box.y = top + (labelHeight && labelHeight + 2);
    bottom = box.y + height;
    box.frame = { left: box.x, top, right: box.x + Math.max(width + toggleWidth, labelWidth), bottom };
    box.branchWidth = Math.max(1.5, (8 * (box.rows ?? box.node.rows)) / boxes[0].node.rows);
    if (!box.parent) continue;
    const [stem, turn] = [box.parent.x + INDENT / 2, top + labelHeight / 2];
    box.branch = `M${stem} ${box.parent.frame.bottom - 2}V${turn - 10}q0 10 10 10H${box.x + 2}`;
  }
  return boxes;
}

const frameOf = (boxes) =>
  boxes
    .map((box) => box.frame)
    .reduce((a, b) => ({
      left: Math.min(a.left, b.left),
      top: Math.min(a.top, b.top),
      right: Math.max(a.right, b.right),
      bottom: Math.max(a.bottom, b.bottom),
    }));
