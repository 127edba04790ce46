// The part of a tree that the page holds (see data.py for its fields), and which of it is showing.

const WHOLE_FAN = 16; // A node with more branches than this shows only its largest ones at first.
const SHORT_FAN = 7;
const MAX_OPENED = 1500; // One press of a button opens at most about this many nodes.
const SMALL_CUT = 8; // A cut of at most this many nodes is open from the start.

class Tree {
  constructor(data) {
    Object.assign(this, data);
    this.byId = new Map();
    for (const record of data.nodes) {
      const parent = this.byId.get(record.parent);
      const node = { ...record, parent, depth: parent ? parent.depth + 1 : 0, children: [] };
      // An edit renumbers the nodes. A node's place, the questions and answers that lead to it, stays the same.
      node.place = parent ? `${parent.place}\n${parent.column}\n${node.label}` : "";
      parent?.children.push(node);
      this.byId.set(node.id, node);
    }
    this.nodes = [...this.byId.values()];
    this.root = this.nodes[0];
  }

  // The ids of a node and all its ancestors.
  path(id) {
    const ids = new Set();
    for (let node = this.byId.get(id); node; node = node.parent) ids.add(node.id);
    return ids;
  }
}

// What the user has done to a tree. It outlives the element that draws it, and edits to the tree.
const newView = (id) => ({
  id,
  open: new Map(), // place -> whether it is open
  pinned: new Set(), // the places of the branches of a wide node that the user asked for
  positions: new Map(), // place -> where its box was last drawn
  wanted: null, // the node whose branches are being fetched
  selected: null,
  selections: 0, // how many of those made outside the explorer it has followed
  rootFan: Infinity, // the most branches of the root that the first view had room for
  focused: 0,
  lit: null,
  step: null,
  camera: null,
  touched: false,
});

// Ghosts and empty branches have no working of their own: the nearest real node explains them.
function realNode(node) {
  while (node.ghost || node.empty) node = node.parent;
  return node;
}

const answerOf = (node, tree) => node.answer ?? tree.classes[node.best];
const isCut = (node) => node.branches > 0 && !node.ghost && node.below === 0;
const isPruned = (node) => Boolean(node.ghost) || isCut(node);
const largest = (nodes) => nodes.toSorted((a, b) => b.rows - a.rows);
const isSplit = (node) => node.branches > 0 && !isCut(node);

// Applies a view and the toolbar's choices to a tree.
class Outline {
  constructor(tree, view, choices) {
    Object.assign(this, { tree, view });
    this.stepping = view.step !== null;
    this.ghosts = choices.ghosts && tree.ghosts > 0 && !this.stepping;
    this.errors = choices.errors && tree.tested && !this.stepping;
    this.rates = choices.rates && Boolean(tree.interest) && !this.errors;
  }

  canOpen(node) {
    return node.branches > 0 && (this.ghosts || !isPruned(node));
  }

  isOpen(node) {
    if (!this.canOpen(node) || !node.children.length) return false;
    if (this.stepping) return node.step <= this.view.step;
    return this.view.open.get(node.place) ?? (isPruned(node) && realNode(node).ghosts <= SMALL_CUT);
  }

  nodesBelow(node) {
    return node.below + (this.ghosts ? node.ghosts : 0);
  }

  shownChildren(node) {
    const room = node.parent ? Infinity : this.view.rootFan;
    if (node.branches <= Math.min(room, isPruned(node) ? SHORT_FAN + 1 : WHOLE_FAN)) return node.children;
    node.largest ??= largest(node.children);
    const kept = new Set(node.largest.slice(0, Math.min(room - 1, SHORT_FAN)));
    return node.children.filter((child) => kept.has(child) || this.view.pinned.has(child.place));
  }

  // The boxes to draw, parents first. A box with `more` stands for the branches of `node` that are left out.
  boxes() {
    const boxes = [];
    const stack = [{ key: this.tree.root.id, node: this.tree.root, depth: 0, children: [] }];
    while (stack.length) {
      const box = stack.pop();
      boxes.push(box);
      box.open = !box.more && this.isOpen(box.node);
      if (!box.open) continue;
      box.children = this.childBoxes(box);
      for (const child of box.children.toReversed()) stack.push(child);
    }
    return boxes;
  }

  childBoxes(parent) {
    const under = (fields) => ({ ...fields, parent, depth: parent.depth + 1, children: [] });
    const shown = this.shownChildren(parent.node);
    const boxes = shown.map((node) => under({ key: node.id, node }));
    const more = parent.node.branches - shown.length;
    const rows = Math.max(
      0,
      shown.reduce((left, node) => left - node.rows, parent.node.rows),
    );
    if (more > 0) boxes.push(under({ key: `${parent.key}:more`, node: parent.node, more, rows }));
    return boxes;
  }

  // Opens every ancestor of a node, so that it shows.
  reveal(node) {
    for (; node.parent; node = node.parent) {
      this.view.open.set(node.parent.place, true);
      this.view.pinned.add(node.place);
    }
  }

  // The nodes come level by level, so it is the deepest that stay closed when there are too many.
  openToDepth(depth) {
    let room = MAX_OPENED;
    for (const node of this.tree.nodes) {
      if (!this.canOpen(node)) continue;
      const open = node.depth < depth && node.children.length > 0 && room > 0;
      this.view.open.set(node.place, open);
      if (open) room -= this.shownChildren(node).length;
    }
  }

  closeFromDepth(depth) {
    for (const node of this.tree.nodes)
      if (node.depth >= depth && this.canOpen(node)) this.view.open.set(node.place, false);
  }

  // Opens the root, then always the split in sight that gains most, wherever `fits()` still holds.
  openWhile(fits) {
    const { open } = this.view;
    const turn = (node) => node.step ?? Number.MAX_SAFE_INTEGER;
    open.set(this.tree.root.place, true);
    const waiting = [...this.shownChildren(this.tree.root)];
    while (waiting.length) {
      const node = waiting.sort((a, b) => turn(a) - turn(b) || b.rows - a.rows).shift();
      if (!this.canOpen(node) || !node.children.length) continue;
      open.set(node.place, true);
      if (fits()) waiting.push(...this.shownChildren(node));
      else open.set(node.place, false);
    }
  }
}
