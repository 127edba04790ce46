// Turns clicks, hovering and keys on the tree into the explorer's actions.

const HOVER_DELAY = 350;

function listenToPointer(explorer) {
  const { stage, scene, camera, tooltip } = explorer;
  let hovered, timer;
  const hover = (box) => {
    if (box?.key === hovered) return;
    hovered = box?.key;
    clearTimeout(timer);
    tooltip.hide();
    if (box) timer = setTimeout(() => explorer.explain(box.key), HOVER_DELAY);
  };
  stage.onpointerover = (event) => {
    const resting = event.pointerType === "mouse" && !event.buttons && !event.target.closest("[data-toggle]");
    hover(resting ? scene.boxAt(event.target) : undefined);
  };
  stage.onpointerleave = () => hover(undefined);
  stage.onclick = (event) => {
    const box = scene.boxAt(event.target);
    if (camera.dragged || !box) return;
    if (event.target.closest("[data-toggle]")) return explorer.toggle(box);
    explorer.activate(box);
    if (event.pointerType === "touch" && explorer.sheet.element.hidden) explorer.explain(box.key);
  };
  stage.ondblclick = (event) => {
    const box = scene.boxAt(event.target);
    if (box?.face.toggle && !event.target.closest("[data-toggle]")) explorer.toggle(box);
  };
}

// The arrows follow the picture: towards the root, towards the leaves, and along a level.
function keyActions(explorer, box) {
  const level = explorer.boxes.filter((other) => other.depth === box.depth);
  const focus = (target) => () => target && explorer.focus(target);
  const toggle = () => box.face.toggle && explorer.toggle(box);
  const [back, onward, previous, next] = explorer.topDown
    ? ["Up", "Down", "Left", "Right"]
    : ["Left", "Right", "Up", "Down"];
  return {
    [`Arrow${back}`]: focus(box.parent),
    [`Arrow${onward}`]: box.open ? focus(box.children[0]) : toggle,
    [`Arrow${previous}`]: focus(level[level.indexOf(box) - 1]),
    [`Arrow${next}`]: focus(level[level.indexOf(box) + 1]),
    Home: focus(explorer.boxes[0]),
    Enter: () => explorer.activate(box),
    Escape: () => explorer.select(null),
    " ": toggle,
    "+": () => explorer.zoom(1),
    "=": () => explorer.zoom(1),
    "-": () => explorer.zoom(-1),
    0: () => explorer.framing.fit(),
  };
}

function listenToKeys(explorer) {
  explorer.stage.onkeydown = (event) => {
    const box = explorer.scene.boxAt(event.target);
    const action = box && !event.ctrlKey && !event.metaKey && !event.altKey && keyActions(explorer, box)[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  };
  explorer.stage.addEventListener("focusout", () => explorer.tooltip.hide());
  explorer.sheet.element.onkeydown = (event) => {
    if (event.key !== "Escape") return;
    explorer.sheet.hide();
    explorer.focus(explorer.boxOf(explorer.view.focused) ?? explorer.boxes[0]);
  };
}
