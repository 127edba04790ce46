// Keeps the page's cards and branches in step with the boxes, reusing elements so that they glide to new places.

const MAX_ANIMATED = 250;

class Scene {
  constructor() {
    this.branches = svg("svg", { class: "branches", "aria-hidden": "true" });
    this.cards = html("div", { role: "tree", "aria-label": "Decision tree" });
    this.element = html("div", { class: "world" }, this.branches, this.cards);
    this.drawn = new Map();
    this.boxOfCard = new WeakMap();
  }

  // The box whose card holds this element.
  boxAt(element) {
    return this.boxOfCard.get(element.closest(".node"));
  }

  cardOf(box) {
    return this.drawn.get(box.key).card;
  }

  clear() {
    this.draw([]);
  }

  draw(boxes) {
    const keys = new Set(boxes.map((box) => box.key));
    for (const [key, { card, branch }] of this.drawn) {
      if (keys.has(key)) continue;
      card.remove();
      branch.remove();
      this.drawn.delete(key);
    }
    this.element.classList.toggle("animated", this.drawn.size > 0 && boxes.length <= MAX_ANIMATED);
    let previous = null;
    for (const box of boxes) {
      if (!this.drawn.has(box.key)) this.add(box, previous);
      previous = this.update(box);
    }
  }

  // Cards stand in reading order, which is what a screen reader follows.
  add(box, previous) {
    const card = html("div", { role: "treeitem", [box.more ? "data-more" : "data-node"]: box.node.id });
    const branch = svg("path", {});
    if (previous) previous.after(card);
    else this.cards.prepend(card);
    this.branches.append(branch);
    this.drawn.set(box.key, { card, branch });
  }

  update(box) {
    const { face, size } = box;
    const drawn = this.drawn.get(box.key);
    const signature = JSON.stringify([face, size]);
    if (drawn.signature !== signature) drawn.card.replaceChildren(...cardContents(face, size));
    drawn.signature = signature;
    this.boxOfCard.set(drawn.card, box);
    setAttributes(drawn.branch, {
      d: box.branch,
      style: { "--colour": face.colour, "--width": `${box.branchWidth}px` },
    });
    return setAttributes(drawn.card, {
      "aria-label": spoken(face),
      "aria-busy": undefined,
      "aria-level": box.depth + 1,
      "aria-expanded": face.toggle && box.open,
      style: {
        "--colour": face.colour,
        width: `${size.width}px`,
        height: `${size.height}px`,
        transform: `translate(${box.x}px, ${box.y}px)`,
      },
    });
  }

  // Marks the selection, the lit path and the class picked in the legend, without moving anything.
  mark(boxes, { tree, view }, pickedClass) {
    const lit = tree.path(view.lit);
    const chosen = tree.path(view.selected);
    const focused = boxes.find((box) => box.key === view.focused) ?? boxes[0];
    for (const box of boxes) {
      const { card, branch } = this.drawn.get(box.key);
      const states = Object.entries({
        lit: lit.has(box.key),
        chosen: chosen.has(box.key),
        newest: view.step !== null && !box.more && box.node.step === view.step,
        faded: pickedClass !== null && box.node.best !== pickedClass,
      });
      const classes = [box.face.kind, ...states.filter(([, on]) => on).map(([name]) => name)].join(" ");
      branch.setAttribute("class", classes);
      setAttributes(card, {
        class: `node ${classes}`,
        "aria-selected": box.key === view.selected,
        tabindex: box === focused ? 0 : -1,
      });
    }
    this.element.classList.toggle("has-lit", lit.size > 0);
  }
}
