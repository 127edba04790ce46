// A node's rows along a column (see draw/plots/split.py). One cut at a time can be dragged, and then used.

const CURVE_HEIGHT = 22;

class SplitPlot extends Plot {
  name = "split";

  constructor(parent) {
    super(parent);
    this.columns = html("select", { "aria-label": "The column to draw" });
    this.columns.onchange = () => this.send({ column: this.columns.value });
    this.lead = html("span", {}, "Along");
    this.head.prepend(this.lead, this.columns);
    this.use = html("button", { type: "button", class: "use", onclick: () => this.useCut() }, "Use this cut");
    this.foot.append(this.use);
  }

  show(data) {
    if (data.id === this.data?.id && data.editable === this.data.editable) return;
    this.data = data;
    this.plot = JSON.parse(data.plot);
    this.columns.replaceChildren(...data.columns.map((name) => html("option", { value: name }, name)));
    this.columns.value = this.plot.x.title;
    this.lead.hidden = this.columns.hidden = !data.columns.length;
    this.pickUp(0);
    this.redraw();
  }

  // Any cut that was moved goes back to where the tree has it.
  pickUp(index) {
    this.index = index;
    this.handle = this.plot.handles[index];
    this.at = this.handle?.start;
  }

  draw() {
    const { plot } = this;
    const top = this.drawLegend(plot.y.title) + (this.handle ? CURVE_HEIGHT + 12 : 6);
    this.setHeight(this.drawAxes(top, this.data.height));
    this.sheet.ariaLabel = `${plot.y.title} along ${plot.x.title}`;
    if (plot.bars) this.drawBars(plot.bars);
    else this.drawPoints(plot.points, plot.points.length > 300 ? 2 : 3.2, 0.75);
    for (const place of plot.lines) this.sheet.append(this.upright(this.x(place), "cut"));
    this.moving = svg("g", {});
    this.grips = plot.handles.map((_, index) => this.grip(index));
    this.sheet.append(this.moving, ...this.grips);
    this.update();
  }

  upright(x, name, top = this.area.top) {
    return line(x, top, x, this.area.bottom, name);
  }

  drawBars({ edges, rows, top }) {
    rows.forEach((stack, bar) => {
      const room = this.x(edges[bar + 1]) - this.x(edges[bar]);
      const gap = room > 24 ? room / 8 : 0.5;
      let floor = 0;
      stack.forEach((count, shade) => {
        if (!count) return;
        const [low, high] = [this.y(floor), this.y((floor += count / top))];
        const box = { x: this.x(edges[bar]) + gap, y: high, width: Math.max(1, room - 2 * gap), height: low - high };
        const tip = svg("title", {}, `${this.plot.legend[shade][1]}: ${counted(count, "row")}`);
        this.sheet.append(svg("rect", { ...box, fill: this.plot.colours[shade] }, tip));
      });
    });
  }

  grip(index) {
    const top = this.area.top - 9;
    const grip = svg(
      "g",
      { class: "handle", role: "slider", tabindex: 0, "aria-label": `Cut ${index + 1} of ${this.plot.x.title}` },
      svg("rect", { x: -12, y: top - 4, width: 24, height: this.area.bottom - top + 4, fill: "transparent" }),
      this.upright(0, "cut", top),
      svg("rect", { class: "grip", x: -5, y: top, width: 10, height: 16, rx: 4 }),
    );
    grip.onfocus = () => index !== this.index && (this.pickUp(index), this.update());
    grip.onpointerdown = (event) => {
      grip.focus({ preventScroll: true });
      grip.setPointerCapture(event.pointerId);
    };
    grip.onpointermove = (event) => grip.hasPointerCapture(event.pointerId) && this.dragTo(event.clientX);
    grip.onkeydown = (event) => this.press(event);
    return grip;
  }

  dragTo(clientX) {
    const x = clientX - this.sheet.getBoundingClientRect().left;
    const distances = this.plot.places.map((place) => Math.abs(this.x(place) - x));
    this.moveTo(distances.indexOf(Math.min(...distances)));
  }

  press(event) {
    const steps = { ArrowLeft: -1, ArrowRight: 1, PageDown: -10, PageUp: 10, Home: -Infinity, End: Infinity };
    if (event.key in steps) this.moveTo(this.at + steps[event.key]);
    else if (event.key === "Escape") this.moveTo(this.handle.start);
    else if (event.key === "Enter") this.useCut();
    else return;
    event.preventDefault();
  }

  moveTo(at) {
    const { first, gains } = this.handle;
    this.at = clamp(at, first, first + gains.length - 1);
    this.update();
  }

  get isMoved() {
    return Boolean(this.handle) && this.at !== this.handle.own;
  }

  // Where each cut stands now, as an index of the places.
  get standing() {
    return this.plot.handles.map((handle, index) => (index === this.index ? this.at : handle.own));
  }

  useCut() {
    if (this.isMoved && this.data.editable) this.send({ places: this.standing });
  }

  update() {
    const { plot, handle } = this;
    const level = ([from, to, height]) => line(this.x(from), this.y(height), this.x(to), this.y(height), "level");
    this.moving.replaceChildren(...this.levels().map(level));
    this.foot.hidden = !handle;
    if (!handle) return;
    this.standing.forEach((at, index) => {
      const { first, gains } = plot.handles[index];
      setAttributes(this.grips[index], {
        transform: `translate(${this.x(plot.places[at])} 0)`,
        "aria-valuemin": first,
        "aria-valuemax": first + gains.length - 1,
        "aria-valuenow": at,
        "aria-valuetext": `${plot.words[at]}, ${plot.measure} ${gains[at - first]}`,
      });
    });
    if (this.isMoved && handle.own !== null) this.moving.append(this.upright(this.x(plot.places[handle.own]), "was"));
    if (handle.curve.length > 1) this.moving.append(this.curve()); // or its bare label would seem to be the axis's
    this.use.hidden = !this.isMoved || !this.data.editable;
    const [gain, rest] = this.words();
    this.readout.replaceChildren(html("b", {}, gain), html("div", {}, rest));
  }

  // The means of the branches, with those beside a moved cut as they would be.
  levels() {
    const { plot, handle } = this;
    if (!this.isMoved || !handle.levels[0]) return plot.levels;
    const ends = [0, ...this.standing.map((at) => plot.places[at]), plot.length];
    const [from, cut, to] = ends.slice(this.index);
    const [below, above] = handle.levels.map((heights) => heights[this.at - handle.first]);
    const others = plot.levels.filter(([start, stop]) => stop < from + 1e-3 || start > to - 1e-3);
    return [...others, [from, cut, below], [cut, to, above]];
  }

  // The gain at every place that the cut can take.
  curve() {
    const floor = this.area.top - 11;
    const point = (share, step) => `${this.x(this.plot.places[this.handle.first + step])},${floor - CURVE_HEIGHT * share}`;
    const name = text(this.area.left - 6, floor - 6, "gain", { "text-anchor": "end" });
    return svg("g", {}, name, svg("polyline", { class: "curve", points: this.handle.curve.map(point).join(" ") }));
  }

  words() {
    const { plot, handle } = this;
    const step = this.at - handle.first;
    const [below, above] = handle.rows.map((side) => side[step]);
    const gain = `${plot.measure} ${handle.gains[step]}`;
    const sides = `Rows: ${below} up to ${plot.words[this.at]}, and ${above} above it.`;
    if (handle.own === null) return [gain, `${sides} The tree has no such cut.`];
    if (!this.isMoved) return [gain, "Drag a cut to try another."];
    return [`${gain}, against ${handle.gains[handle.own - handle.first]}`, sides];
  }

  caption() {
    const [gain, sides] = this.handle ? this.words() : [];
    return [this.data.rule, gain && `${gain}.`, this.isMoved && sides, this.plot.note].filter(Boolean).join(" ");
  }
}

export default mounting(SplitPlot);
