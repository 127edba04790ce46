// Chooses what to open at first and where to point the camera, so that text stays large enough to read.

const READABLE = 1; // At this scale the smallest text is 12 pixels high. No first view is smaller.
const LEGIBLE = 0.6; // The smallest scale to which the camera zooms out when asked to show more.
const LARGEST = 1.6;
const FEWEST_BRANCHES = 3;
const SMALL_TREE = 80;
const NARROW = 500;
const GLIDE = { glide: true };

class Framing {
  constructor(explorer) {
    this.explorer = explorer;
    this.least = READABLE;
  }

  // The first view: the whole tree if it can be read, or else as much of its top as can.
  openTop() {
    const { explorer } = this;
    const { view, outline, tree } = explorer;
    explorer.legend.update(outline); // It takes its height from the stage.
    view.rootFan = Infinity;
    outline.openToDepth(Infinity);
    const isSmall = outline.nodesBelow(tree.root) <= SMALL_TREE;
    if (!isSmall || !(this.fits(true) || this.fits(false))) {
      const [down, across] = [this.openFitting(true), this.openFitting(false)];
      // Trees are usually read from the top down, so the other way has to show clearly more.
      const turns = down.rank === across.rank ? across.shown > 1.5 * down.shown : across.rank > down.rank;
      Object.assign(view, (turns ? across : down).view);
    }
    explorer.redraw();
    this.frameReadably(undefined, {}, this.least);
  }

  // Whether all that is open can be read at once, in one direction.
  fits(topDown) {
    const { view, camera } = this.explorer;
    view.topDown = topDown;
    return camera.scaleToFit(frameOf(this.explorer.arrange())) >= this.least;
  }

  // Opens as much as fits in one direction. A root with more branches than fit shows its largest.
  openFitting(topDown) {
    const { view, outline, tree } = this.explorer;
    Object.assign(view, { open: new Map([[tree.root.place, true]]), rootFan: WHOLE_FAN });
    while (!this.fits(topDown) && view.rootFan > FEWEST_BRANCHES) view.rootFan--;
    const fits = this.fits(topDown);
    if (!fits) view.rootFan = Infinity;
    outline.openWhile(() => this.fits(topDown));
    const boxes = outline.boxes();
    const hidesBranches = boxes[0].children.some((box) => box.more);
    const rank = fits ? (hidesBranches ? 1 : 2) : 0;
    return { view: { topDown, open: view.open, rootFan: view.rootFan }, rank, shown: boxes.length };
  }

  // Takes up a view again, after a change of tab or size, or when more of the tree has arrived.
  resume(resized) {
    const { explorer } = this;
    const { view } = explorer;
    explorer.camera.moveTo(view.camera);
    this.redrawAround(view.focused);
    const fetched = explorer.boxOf(view.wanted);
    if (fetched?.open) {
      view.wanted = null;
      this.showAround(fetched);
    } else if (resized) this.reframe();
  }

  // After a change of size, as when a panel opens beside the tree. Text does not get too small to read by itself.
  reframe() {
    const { boxes, camera, view } = this.explorer;
    const least = Math.min(camera.scale, this.least);
    const whole = frameOf(boxes);
    if (camera.scaleToFit(whole) >= least) return this.fit();
    const box = this.explorer.boxOf(view.selected) ?? boxes[0];
    camera.zoomBy(least / camera.scale, GLIDE);
    camera.bringIntoView(whole, GLIDE);
    this.showAround(box, undefined, least);
  }

  // Redraws while one box stays where it is on screen.
  redrawAround(key) {
    const { explorer } = this;
    const { camera } = explorer;
    const before = explorer.view.positions.get(explorer.tree.byId.get(key)?.place);
    explorer.redraw();
    const after = explorer.boxOf(key);
    if (before && after) camera.panBy((before.x - after.x) * camera.scale, (before.y - after.y) * camera.scale, GLIDE);
  }

  // Moves a box out from under the sheet, which stands at the right, or at the foot of a narrow stage.
  clearOfSheet({ frame }) {
    const { camera, sheet } = this.explorer;
    const { offsetLeft, offsetTop, offsetHeight } = sheet.element;
    const across = camera.x + frame.right * camera.scale + camera.margin - offsetLeft;
    const down = camera.y + frame.bottom * camera.scale - offsetTop;
    if (across <= 0 || down <= 0 || camera.y + frame.top * camera.scale > offsetTop + offsetHeight) return;
    if (offsetLeft > offsetTop) camera.panBy(-across, 0, GLIDE);
    else camera.panBy(0, -down, GLIDE);
  }

  fit(how = GLIDE) {
    const { boxes, camera, element } = this.explorer;
    const whole = frameOf(boxes);
    camera.centre(whole, Math.min(element.matches(":fullscreen") ? 2.5 : LARGEST, camera.scaleToFit(whole)), how);
    // On a phone only the top of the stage is on the first screen.
    if (camera.width < NARROW) camera.panBy(0, camera.margin - camera.y - whole.top * camera.scale, how);
  }

  // Shows everything if that stays legible, and otherwise the surroundings of one box.
  frameReadably(box = this.explorer.boxes[0], how = GLIDE, least = LEGIBLE) {
    const { boxes, camera } = this.explorer;
    const whole = frameOf(boxes);
    if (camera.scaleToFit(whole) >= least) return this.fit(how);
    const family = frameOf([box, ...box.children]);
    camera.centre(family, clamp(camera.scaleToFit(family), least, READABLE), how);
    camera.bringIntoView(whole, how);
    camera.bringIntoView(box.frame, how);
  }

  // Moves as little as it can to show a box, and as much of its company as stays legible.
  showAround(box, company = [box, ...box.children], least = LEGIBLE) {
    const { camera } = this.explorer;
    const frame = frameOf(company);
    const scale = Math.max(least, camera.scaleToFit(frame));
    if (scale < camera.scale) camera.zoomBy(scale / camera.scale, GLIDE);
    camera.bringIntoView(frame, GLIDE);
    camera.bringIntoView(box.frame, GLIDE);
  }
}
