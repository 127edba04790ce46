// The leaves as regions under the rows (see draw/plots/regions.py). A click or Enter selects one.

const MAP_HINT = "Click a region to select its leaf. Select a node that is not on the map to move the map there.";

class MapPlot extends Plot {
  name = "map";
  focused = 0;

  constructor(parent) {
    super(parent);
    this.held = html("span", {});
    this.head.prepend(this.held);
  }

  show(data) {
    const isNew = data.id !== this.data?.id;
    this.data = data;
    if (!isNew) return this.outlines && this.mark();
    this.plot = JSON.parse(data.plot);
    this.focused = 0;
    this.held.textContent = this.plot.held;
    this.redraw();
  }

  draw() {
    const { plot } = this;
    const shapeOf = (colour) => SHAPES[plot.shapes ? plot.colours.indexOf(colour) % SHAPES.length : 0] ?? SHAPES[0];
    const top = this.drawLegend(plot.title, shapeOf) + LINE_HEIGHT + 6;
    this.sheet.append(text(0, top - 9, this.shortened(plot.y.title, 0.8 * this.width), { class: "strong" }));
    this.setHeight(this.drawAxes(top, clamp(0.55 * this.width, 300, this.data.height)));
    this.sheet.ariaLabel = `The leaves over ${plot.x.title} and ${plot.y.title}`;
    this.regions = plot.regions.map((region, index) => this.region(region, index));
    this.sheet.append(...this.regions);
    const radius = plot.points.length > 400 && this.width < 600 ? 2 : plot.points.length > 100 ? 3 : 5;
    for (const [onMap, opacity] of [0.33, 0.95].entries()) {
      const points = plot.points.filter((point) => point[3] === onMap);
      this.drawPoints(points, radius, opacity, shapeOf);
    }
    this.outlines = svg("g", {});
    this.sheet.append(...plot.regions.map((region) => this.answer(region)).filter(Boolean), this.outlines);
    this.mark();
  }

  shape({ boxes }) {
    const side = ([left, right, low, high]) =>
      `M${this.x(left)} ${this.y(low)}H${this.x(right)}V${this.y(high)}H${this.x(left)}z`;
    return boxes.map(side).join("");
  }

  region(region, index) {
    return svg("path", {
      d: this.shape(region),
      fill: region.colour,
      class: region.fallback ? "region fallback" : "region",
      role: "button",
      "aria-label": region.words,
      "data-region": region.node,
      onclick: () => this.send({ node: region.node }),
      onpointerenter: () => this.describe(region),
      onpointerleave: () => this.describe(),
      onfocus: () => ((this.focused = index), this.mark(region)),
      onblur: () => this.mark(),
      onkeydown: (event) => this.press(event, index),
    });
  }

  // A region's answer stands in its corner, if it fits.
  answer({ boxes, answer, fallback }) {
    const width = 1.12 * this.measure(answer) + 8;
    const fits = ([left, right, low, high]) => this.x(right) - this.x(left) > width && this.y(low) - this.y(high) > 20;
    const box = !fallback && boxes.find(fits);
    return box && text(this.x(box[0]) + 4, this.y(box[3]) + 14, answer, { class: "strong haloed" });
  }

  press(event, index) {
    const steps = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1, Home: -Infinity, End: Infinity };
    if (event.key in steps) this.regions[clamp(index + steps[event.key], 0, this.regions.length - 1)].focus();
    else if (event.key === "Enter" || event.key === " ") this.send({ node: this.plot.regions[index].node });
    else return;
    event.preventDefault();
  }

  // Outlines the regions of the selected node, and the one that has the keyboard.
  mark(focused) {
    const outline = (region, name) => svg("path", { d: this.shape(region), class: name });
    const selected = this.data.selected.map((index) => outline(this.plot.regions[index], "outline"));
    this.outlines.replaceChildren(...selected, ...(focused ? [outline(focused, "outline focused")] : []));
    this.regions.forEach((element, index) => {
      setAttributes(element, { tabindex: index === this.focused ? 0 : -1 });
      element.ariaPressed = this.data.selected.includes(index);
    });
    this.describe(focused);
  }

  describe(region) {
    const { selected } = this.data;
    const shown = region ?? (selected.length === 1 ? this.plot.regions[selected[0]] : undefined);
    this.readout.textContent = shown?.words ?? MAP_HINT;
  }

  caption() {
    return `${this.plot.held} ${this.plot.note}`;
  }
}

export default mounting(MapPlot);
