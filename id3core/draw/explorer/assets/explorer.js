// The explorer: holds the state, and redraws after each action.

class Explorer {
  // `memory` keeps the view and the toolbar's choices for the next explorer on the same page.
  // A server sets `onChange(view)` to hear of a selection or a wanted node; without one, details show in a sheet.
  constructor(parent, memory = {}) {
    Object.assign(this, { memory, onChange: undefined, boxes: [] });
    this.framing = new Framing(this);
    this.choices = memory.choices ??= { ghosts: false, errors: false, rates: true, topDown: undefined };
    this.scene = new Scene();
    this.toolbar = new Toolbar(this);
    this.stepBar = new StepBar(this);
    this.tooltip = new Tooltip();
    this.sheet = new Sheet();
    this.stage = html("div", { class: "stage" }, this.scene.element);
    this.legend = new Legend(() => this.mark());
    this.status = html("div", { class: "status", role: "status" });
    this.element = html(
      "div",
      { class: "explorer" },
      this.toolbar.element,
      this.stepBar.element,
      html("div", { class: "middle" }, this.stage, this.sheet.element, this.tooltip.element),
      html("div", { class: "footer" }, this.legend.element, this.status),
    );
    parent.append(this.element);
    this.camera = new Camera(this.stage, this.scene.element, (position, byUser) => this.cameraMoved(position, byUser));
    listenToPointer(this);
    listenToKeys(this);
    this.observer = new ResizeObserver(() => this.resized());
    this.observer.observe(this.element);
  }

  destroy() {
    this.observer.disconnect();
    this.element.remove();
  }

  get topDown() {
    return this.choices.topDown ?? this.view.topDown;
  }

  // On a phone there is no room to grow from left to right, so the tree is a list instead.
  get direction() {
    return this.topDown ? "down" : this.camera.width < NARROW ? "list" : "across";
  }

  get outline() {
    return new Outline(this.tree, this.view, this.choices);
  }

  get depth() {
    return this.boxes.reduce((deepest, box) => Math.max(deepest, box.depth), 0);
  }

  boxOf(key) {
    return this.boxes.find((box) => box.key === key);
  }

  // Shows a tree. The view is kept for as long as `viewId` stays the same, even if the tree is edited.
  show(data, viewId, selected = null) {
    const { memory } = this;
    this.tree = new Tree(data);
    if (memory.view?.id !== viewId || memory.view.fingerprint !== data.fingerprint) {
      const { column } = this.tree.root;
      const carriesOn = memory.view?.id === viewId && memory.view.touched && memory.view.column === column;
      if (!carriesOn) memory.view = newView(viewId);
      Object.assign(memory.view, { fingerprint: data.fingerprint, column, selected, focused: selected ?? 0 });
      if (carriesOn) this.takeUpEdit(memory.view);
      this.scene.clear();
      this.sheet.hide();
    }
    this.view = memory.view;
    this.refresh();
  }

  // Forgets the old node numbers, and opens a split that the user has just made.
  takeUpEdit(view) {
    const node = this.tree.byId.get(view.focused);
    const opens = node.edited && isSplit(node);
    if (opens) view.open.set(node.place, true);
    Object.assign(view, { lit: null, step: null, wanted: opens ? node.id : null });
  }

  refresh() {
    const { view, tree } = this;
    this.stale = !tree || !this.camera.width; // A hidden explorer cannot be measured, so it waits.
    if (this.stale) return;
    this.measure = textMeasurer(this.element);
    const resized = view.room !== this.room();
    view.room = this.room();
    if (!view.camera || (resized && !view.touched)) this.framing.openTop();
    else this.framing.resume(resized);
    if (view.lit !== tree.lit) this.light(tree.lit);
  }

  room() {
    return `${this.element.clientWidth} ${this.element.clientHeight}`;
  }

  resized() {
    if (this.stale || this.view?.room !== this.room()) this.refresh();
  }

  arrange() {
    const { outline } = this;
    const boxes = outline.boxes();
    for (const box of boxes) {
      box.face = withRoomForFigures(faceOf(box, outline), this.measure);
      box.size = sizeOf(box.face, this.measure);
    }
    if (this.direction === "list") return layOutAsList(boxes);
    const scale = (roomy) => this.camera.scaleToFit(frameOf(layOut(boxes, this.topDown, roomy)));
    const ample = this.element.matches(":fullscreen") ? 1.5 : 1; // Below this scale, size matters more than even spacing.
    return layOut(boxes, this.topDown, boxes.length <= SMALL_TREE && scale(true) >= Math.min(ample, scale(false)));
  }

  redraw() {
    this.boxes = this.arrange();
    this.view.positions = new Map(
      this.boxes.filter((box) => !box.more).map(({ node, x, y }) => [node.place, { x, y }]),
    );
    this.element.dataset.direction = this.direction;
    this.tooltip.hide();
    this.scene.draw(this.boxes);
    this.mark();
    this.toolbar.update(this);
    this.stepBar.update(this);
    this.status.textContent = statusText(this);
    this.legend.update(this.outline);
  }

  mark() {
    this.scene.mark(this.boxes, this, this.legend.picked);
  }

  cameraMoved(position, byUser) {
    this.view.camera = position;
    this.view.touched ||= byUser;
    this.tooltip.hide();
  }

  zoom(steps) {
    this.camera.zoomBy(1.3 ** steps, { glide: true, byUser: true });
  }

  toggleFullScreen() {
    if (this.element.matches(":fullscreen")) document.exitFullscreen();
    else this.element.requestFullscreen();
  }

  // Changes the view as the user asked, then frames the result around the node that `change` returns.
  act(change) {
    this.view.touched = true;
    const node = change();
    this.redraw();
    this.framing.frameReadably(this.boxOf(node?.id ?? this.view.selected));
  }

  turn() {
    this.choices.topDown = !this.topDown;
    if (this.view.touched) this.act(() => undefined);
    else this.framing.openTop();
  }

  toggleErrors() {
    this.choices.errors = !this.outline.errors;
    if (this.outline.stepping) this.showStep(null);
    else this.recolour();
  }

  toggleRates() {
    Object.assign(this.choices, { rates: !this.outline.rates, errors: false });
    this.recolour();
  }

  recolour() {
    this.framing.redrawAround(this.view.focused);
    if (!this.view.touched) this.framing.openTop();
  }

  // Switching the ghosts on always shows some: the largest cut that is drawn, or else the largest of all.
  toggleGhosts() {
    this.choices.ghosts = !this.outline.ghosts;
    if (!this.view.touched) this.framing.openTop();
    if (!this.view.touched && (!this.choices.ghosts || this.boxes.some((box) => box.node.ghost))) return;
    this.act(() => {
      this.view.step = null;
      const { outline } = this;
      const cuts = (nodes) => largest(nodes.filter((node) => isCut(node) && node.children.length));
      const cut = outline.ghosts
        ? (cuts(outline.boxes().map((box) => box.node))[0] ?? cuts(this.tree.nodes)[0])
        : undefined;
      if (cut) outline.reveal(largest(cut.children)[0]);
      return cut;
    });
  }

  // If the result is too wide to read, the camera goes to the largest of the deepest open nodes.
  showDepth(depth) {
    this.act(() => {
      this.view.step = null;
      if (depth < this.depth) this.outline.closeFromDepth(depth);
      else this.outline.openToDepth(depth);
      const open = this.outline
        .boxes()
        .filter((box) => box.open)
        .map((box) => box.node);
      return largest(open).sort((a, b) => b.depth - a.depth)[0];
    });
  }

  showStep(step) {
    this.act(() => {
      this.view.step = step;
      const node = this.tree.byId.get(this.tree.steps[step - 1]);
      for (const id of this.tree.steps.slice(0, step ?? 0)) this.view.pinned.add(this.tree.byId.get(id).place);
      return node;
    });
  }

  light(id) {
    const node = this.tree.byId.get(id);
    this.view.lit = id;
    if (!node) return this.mark();
    this.act(() => {
      this.view.step = null;
      this.outline.reveal(node);
      return node;
    });
    const path = this.tree.path(id);
    this.framing.showAround(
      this.boxOf(id),
      this.boxes.filter((box) => path.has(box.key)),
    );
  }

  toggle({ key, node, open }) {
    Object.assign(this.view, { focused: key, touched: true }).open.set(node.place, !open);
    if (!node.children.length) return this.fetch(node);
    this.framing.redrawAround(key);
    this.framing.showAround(this.boxOf(key));
  }

  fetch(node) {
    if (!this.onChange)
      return this.showDetails(node, "The tree is too large for this page to hold the branches below here.");
    this.view.wanted = node.id;
    this.scene.cardOf(this.boxOf(node.id)).ariaBusy = true;
    this.onChange(this.view);
  }

  activate(box) {
    this.view.focused = box.key;
    if (box.more) return this.pickBranch(box.node);
    this.select(realNode(box.node).id);
  }

  select(id) {
    const changed = id !== this.view.selected;
    Object.assign(this.view, { selected: id, touched: true });
    this.mark();
    this.sheet.hide();
    if (this.onChange && changed) this.onChange(this.view);
    if (!this.onChange && id !== null) this.showDetails(this.tree.byId.get(id));
  }

  // Takes up a selection that was made elsewhere on the page.
  follow(id, selections) {
    const node = this.tree.byId.get(id);
    Object.assign(this.view, { selected: id, selections });
    if (this.stale) return;
    if (!node) return this.mark();
    Object.assign(this.view, { focused: id, step: null, touched: true });
    this.outline.reveal(node);
    this.framing.redrawAround(0);
    this.framing.showAround(this.boxOf(id), undefined, Math.min(this.camera.scale, READABLE));
  }

  showDetails(node, note) {
    this.tooltip.hide();
    this.sheet.show("Node details", ...description(node, this.tree, Infinity), html("p", { class: "note" }, note));
    this.framing.clearOfSheet(this.boxOf(node.id));
  }

  pickBranch(node) {
    const pick = (child) => {
      this.outline.reveal(child);
      this.framing.redrawAround(node.id);
      this.focus(this.boxOf(child.id));
      this.activate(this.boxOf(child.id));
    };
    this.sheet.show("Branches", ...branchPicker(node, this.tree, pick));
    this.sheet.element.querySelector("input").focus({ preventScroll: true });
  }

  focus(box) {
    this.view.focused = box.key;
    this.mark();
    this.camera.bringIntoView(box.frame);
    this.scene.cardOf(box).focus({ preventScroll: true });
    this.explain(box.key);
  }

  explain(key) {
    const box = this.boxOf(key);
    const inSheet = key === this.view.selected && !this.sheet.element.hidden;
    if (box && !box.more && !inSheet) this.tooltip.show(this.scene.cardOf(box), box.node, this.tree);
  }
}
