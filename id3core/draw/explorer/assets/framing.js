// Chooses what to open at first and where to point the camera, so that text stays large enough to read.

const READABLE = 0.64; // The smallest scale at which the first view opens further nodes.
const LEGIBLE = 0.6; // The smallest to which the camera zooms out by itself.
const ONE_SPLIT = 0.48; // A little smaller still, where that shows every branch of the root.
const SMALL_TREE = 80;
const NARROW = 500;
const GLIDE = { glide: true };

class Framing {
  constructor(explorer) {
    this.explorer = explorer;
  }

  // The first view: the whole tree if it can be read, or else as much of its top as can.
  openTop() {
    const { explorer } = this;
    const { view, outline, tree, camera } = explorer;
    const scale = (topDown = view.topDown) => {
      view.topDown = topDown;
      return camera.scaleToFit(frameOf(explorer.arrange()));
    };
    explorer.legend.update(outline); // It takes its height from the stage.
    outline.openToDepth(Infinity);
    const isSmall = outline.nodesBelow(tree.root) <= SMALL_TREE;
    if (!isSmall || (scale(true) < READABLE && scale(false) < READABLE)) {
      const openFitting = (topDown) => {
        view.open = new Map([[tree.root.place, true]]);
        const rootScale = scale(topDown);
        const least = clamp(rootScale, LEGIBLE, READABLE);
        outline.openWhile(() => scale() >= least);
        return { topDown, open: view.open, rootScale, shown: outline.boxes().length };
      };
      const [down, across] = [openFitting(true), openFitting(false)];
      // Trees are usually read from the top down, so the other way has to show clearly more.
      const turns = down.rootScale < Math.min(READABLE, across.rootScale) || across.shown > 1.5 * down.shown;
      const { topDown, open } = turns ? across : down;
      Object.assign(view, { topDown, open });
    }
    explorer.redraw();
    this.frameReadably(undefined, {});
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
    } else if (resized) this.frameReadably(explorer.boxOf(view.selected));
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
    camera.centre(whole, Math.min(element.matches(":fullscreen") ? 2 : 1.25, camera.scaleToFit(whole)), how);
    // On a phone only the top of the stage is on the first screen.
    if (camera.width < NARROW) camera.panBy(0, camera.margin - camera.y - whole.top * camera.scale, how);
  }

  // Shows everything if that stays legible, and otherwise the surroundings of one box.
  frameReadably(box = this.explorer.boxes[0], how = GLIDE) {
    const { boxes, camera } = this.explorer;
    const whole = frameOf(boxes);
    const isOneSplit = boxes.length === boxes[0].children.length + 1;
    if (camera.scaleToFit(whole) >= (isOneSplit ? ONE_SPLIT : LEGIBLE)) return this.fit(how);
    const family = frameOf([box, ...box.children]);
    camera.centre(family, clamp(camera.scaleToFit(family), READABLE, 0.9), how);
    camera.bringIntoView(whole, how);
    camera.bringIntoView(box.frame, how);
  }

  // Moves as little as it can to show a box, and as much of its company as stays legible.
  showAround(box, company = [box, ...box.children]) {
    const { camera } = this.explorer;
    const frame = frameOf(company);
    const scale = Math.max(LEGIBLE, camera.scaleToFit(frame));
    if (scale < camera.scale) camera.zoomBy(scale / camera.scale, GLIDE);
    camera.bringIntoView(frame, GLIDE);
    camera.bringIntoView(box.frame, GLIDE);
  }
}
