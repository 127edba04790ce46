// The controls above the tree: the toolbar, and the bar that steps through the growth.

class Toolbar {
  constructor(explorer) {
    const group = (...children) => html("div", { class: "group" }, ...children);
    this.shallower = button("Show one level less", "minus", () => explorer.showDepth(explorer.depth - 1));
    this.deeper = button("Show one level more", "plus", () => explorer.showDepth(explorer.depth + 1));
    this.depth = html("span", { class: "depth" });
    this.turn = button("Left-to-right layout", "across", () => explorer.turn());
    this.ghosts = button("Show cut branches", "cut", () => explorer.toggleGhosts(), "Cuts");
    this.errors = button("Colour by test errors", "errors", () => explorer.toggleErrors(), "Errors");
    this.rates = button("Colour by the rate of the class of interest", "rates", () => explorer.toggleRates(), "Rate");
    this.steps = button(
      "Step through the growth",
      "steps",
      () => explorer.showStep(explorer.outline.stepping ? null : 0),
      "Grow",
    );
    this.element = html(
      "div",
      { class: "toolbar", role: "toolbar", "aria-label": "Tree controls" },
      group(
        this.shallower,
        this.depth,
        this.deeper,
        button("Expand all", "openAll", () => explorer.showDepth(Infinity)),
      ),
      group(this.rates, this.ghosts, this.errors, this.steps),
      group(
        button("Zoom out", "zoomOut", () => explorer.zoom(-1)),
        setAttributes(
          button("Zoom in", "zoomIn", () => explorer.zoom(1)),
          { title: "Zoom in (or Ctrl and scroll)" },
        ),
        button("Fit to view", "fit", () => explorer.framing.fit()),
        this.turn,
        document.fullscreenEnabled && button("Full screen", "fullScreen", () => explorer.toggleFullScreen()),
      ),
    );
  }

  update({ tree, outline, boxes, depth, topDown }) {
    const opens = (box) => !box.open && !box.more && outline.canOpen(box.node) && box.node.children.length > 0;
    this.depth.textContent = `Depth ${depth}`;
    this.shallower.disabled = depth === 0;
    this.deeper.disabled = !boxes.some(opens);
    this.ghosts.hidden = !tree.ghosts;
    this.errors.hidden = !tree.tested;
    this.rates.hidden = !tree.interest;
    this.steps.hidden = !tree.steps.length;
    this.turn.ariaPressed = !topDown;
    this.ghosts.ariaPressed = outline.ghosts;
    this.errors.ariaPressed = outline.errors;
    this.rates.ariaPressed = outline.rates;
    this.steps.ariaPressed = outline.stepping;
  }
}

class StepBar {
  constructor(explorer) {
    const move = (by) => () => explorer.showStep(explorer.view.step + by);
    this.back = button("Previous split", "back", move(-1));
    this.next = button("Next split", "next", move(1));
    this.slider = html("input", { type: "range", min: 0, "aria-label": "Splits made" });
    this.slider.oninput = () => explorer.showStep(this.slider.valueAsNumber);
    this.caption = html("span", { class: "caption", "aria-live": "polite" });
    this.element = html("div", { class: "steps" }, this.back, this.slider, this.next, this.caption);
  }

  update({ tree, view: { step } }) {
    this.element.hidden = step === null;
    if (step === null) return;
    this.slider.max = tree.steps.length;
    this.slider.value = step;
    this.back.disabled = step === 0;
    this.next.disabled = step === tree.steps.length;
    const made = tree.steps.slice(0, step).map((id) => tree.byId.get(id));
    const loss = made.reduce((left, node) => left - node.mended, tree.root.loss);
    const newest = made.at(-1);
    const [lead, rest] = newest
      ? [
          `Split ${step} of ${number(tree.splits)}`,
          `${newest.column} divides ${counted(newest.rows, "row")}${newest.gain ? ` (gain ${newest.gain})` : ""}.`,
        ]
      : ["Before any split", `Every row gets the answer ${answerOf(tree.root, tree)}.`];
    const end = step === tree.steps.length && step < tree.splits ? " The steps end here." : "";
    const { rows, loss: wholeLoss } = tree.root;
    const score =
      tree.kind === "amount"
        ? `That leaves ${percent(loss, wholeLoss)} of the squared error.`
        : `That gets ${number(rows - loss)} of ${counted(rows, "training row")} right.`;
    this.caption.replaceChildren(html("b", {}, lead), ` ${rest} ${score}${end}`);
  }
}
