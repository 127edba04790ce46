// What the plots share: axes, a legend, and saving as a picture. It follows the explorer's dom.js, and uses its helpers.

const FONT = "400 12px";
const LINE_HEIGHT = 16;
const LONGEST_NAME = 110; // pixels, of a category on an axis
const PAINT = ["fill", "fill-opacity", "stroke", "stroke-width", "stroke-opacity", "stroke-dasharray", "paint-order"];
const LETTERING = ["font-family", "font-size", "font-weight", "stroke-linejoin", "white-space"];

const text = (x, y, words, more = {}) => svg("text", { x, y, ...more }, words);
const line = (x1, y1, x2, y2, name) => svg("line", { x1, y1, x2, y2, class: name });

// Classes differ in shape too, for those who cannot tell their colours apart.
const SHAPES = [
  (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`,
  (x, y, r) => `M${x} ${y - 1.3 * r}l${1.2 * r} ${2.1 * r}h${-2.4 * r}z`,
  (x, y, r) => `M${x - 0.9 * r} ${y - 0.9 * r}h${1.8 * r}v${1.8 * r}h${-1.8 * r}z`,
  (x, y, r) => `M${x} ${y - 1.3 * r}l${1.3 * r} ${1.3 * r}l${-1.3 * r} ${1.3 * r}l${-1.3 * r} ${-1.3 * r}z`,
];

class Plot {
  // A subclass has `draw()`, which fills the sheet for the width that there is.
  constructor(parent) {
    this.sheet = svg("svg", { class: "sheet", role: "group" });
    this.save = button("Save as a picture", "save", () => this.savePicture());
    this.save.className = "save";
    this.head = html("div", { class: "head" }, this.save);
    this.readout = html("div", { class: "readout", "aria-live": "polite" });
    this.foot = html("div", { class: "foot" }, this.readout);
    this.note = html("div", { class: "note" });
    this.element = html("div", { class: "plot" }, this.head, this.sheet, this.foot, this.note);
    parent.append(this.element);
    this.observer = new ResizeObserver(() => this.width !== this.element.clientWidth && this.redraw());
    this.observer.observe(this.element);
  }

  destroy() {
    this.observer.disconnect();
    this.element.remove();
  }

  redraw() {
    this.width = this.element.clientWidth;
    if (!this.width || !this.plot) return;
    const measure = textMeasurer(this.element);
    this.measure = (words) => measure(words, FONT);
    this.sheet.replaceChildren();
    this.note.textContent = this.plot.note;
    this.draw();
  }

  shortened(words, room) {
    if (this.measure(words) <= room) return words;
    const letters = [...words].slice(0, 200);
    while (letters.length > 1 && this.measure(`${letters.join("")}…`) > room) letters.pop();
    return `${letters.join("")}…`;
  }

  // Lines of words that fit the width.
  wrapped(words) {
    const lines = [];
    for (const word of words.split(" ").filter(Boolean)) {
      const longer = `${lines.at(-1)} ${word}`;
      if (lines.length && this.measure(longer) <= this.width) lines[lines.length - 1] = longer;
      else lines.push(this.shortened(word, this.width));
    }
    return lines;
  }

  // Draws a title and the colours after it, and gives the height that they took.
  drawLegend(title, shapeOf = () => SHAPES[2]) {
    const shown = this.shortened(title, 0.8 * this.width);
    let [x, y] = [1.12 * this.measure(shown) + 12, 12];
    this.sheet.append(text(0, y, shown, { class: "strong" }));
    for (const [colour, name] of this.plot.legend) {
      const words = this.shortened(name, this.width - 30);
      const width = this.measure(words) + 26;
      if (x + width > this.width + 12) [x, y] = [0, y + LINE_HEIGHT];
      this.sheet.append(svg("path", { d: shapeOf(colour)(x + 6, y - 4, 5), fill: colour }), text(x + 15, y, words));
      x += width;
    }
    return y + 8;
  }

  // Draws both axes around an area of this height, and sets `x` and `y` to turn places into pixels.
  drawAxes(top, height) {
    const { x: across, y: up } = this.plot;
    const room = Math.min(LONGEST_NAME, this.width / 4);
    const upTicks = up.ticks.map(([place, words]) => [place, up.named ? this.shortened(words, room) : words]);
    const left = Math.max(26, ...upTicks.map(([, words]) => this.measure(words))) + 6;
    const right = this.width - 8;
    const bottom = top + height;
    this.area = { left, right, top, bottom };
    this.x = (place) => +(left + place * (right - left)).toFixed(1);
    this.y = (place) => +(bottom - place * height).toFixed(1);
    let lastY = Infinity;
    for (const [place, words] of upTicks) {
      const y = this.y(place);
      if (lastY - y < (up.named ? 12 : 20)) continue;
      if (!up.named) this.sheet.append(line(left, y, right, y, "grid"));
      this.sheet.append(text(left - 6, y + 4, words, { "text-anchor": "end" }));
      lastY = y;
    }
    const end = bottom + this.drawTicksAcross() + LINE_HEIGHT;
    const title = this.shortened(across.title, 0.8 * (right - left));
    this.sheet.append(line(left, bottom, right, bottom, "grid"));
    this.sheet.append(text((left + right) / 2, end, title, { class: "strong", "text-anchor": "middle" }));
    return end + 5;
  }

  // Names that are wider than their slots are turned, and numbers that would collide are left out.
  drawTicksAcross() {
    const { ticks, named } = this.plot.x;
    const { left, right, bottom } = this.area;
    const widest = Math.max(0, ...ticks.map(([, words]) => this.measure(words)));
    const slot = (right - left) / ticks.length;
    if (named && widest > slot - 4) {
      const angle = slot < 22 ? 90 : 45;
      for (const [place, words] of ticks) {
        const room = Math.min(LONGEST_NAME, angle === 45 ? 1.4 * this.x(place) : Infinity);
        const transform = `translate(${this.x(place) + 4} ${bottom + 10}) rotate(-${angle})`;
        this.sheet.append(text(0, 0, this.shortened(words, room), { transform, "text-anchor": "end" }));
      }
      return 10 + Math.sin((angle * Math.PI) / 180) * Math.min(widest, LONGEST_NAME);
    }
    let free = this.width + 8; // From the right, so that the slot for gaps always keeps its name.
    for (const [place, words] of ticks.toReversed()) {
      const half = this.measure(words) / 2;
      const x = Math.min(this.x(place), this.width - half);
      if (x + half + (named ? 0 : 8) > free) continue;
      this.sheet.append(text(x, bottom + 15, words, { "text-anchor": "middle" }));
      free = x - half;
    }
    return 15;
  }

  // Each point is [x, y, the index of its colour]. Those of one colour are one path.
  drawPoints(points, radius, opacity, shapeOf = () => SHAPES[0]) {
    const paths = this.plot.colours.map(() => "");
    for (const [x, y, shade] of points) paths[shade] += shapeOf(this.plot.colours[shade])(this.x(x), this.y(y), radius);
    const drawn = paths.map((d, shade) => d && svg("path", { d, fill: this.plot.colours[shade] }));
    this.sheet.append(svg("g", { class: "points", "fill-opacity": opacity }, ...drawn.filter(Boolean)));
  }

  setHeight(height) {
    this.height = height;
    setAttributes(this.sheet, { width: this.width, height });
  }

  // The sheet with its styles written in, above the words that go with it, at three times its size.
  async savePicture() {
    const copy = this.sheet.cloneNode(true);
    const copies = copy.querySelectorAll("*");
    this.sheet.querySelectorAll("*").forEach((element, i) => {
      const style = getComputedStyle(element);
      for (const name of [...PAINT, ...LETTERING]) copies[i].style.setProperty(name, style.getPropertyValue(name));
      // A picture cannot load the page's font, so the one that stands in is held to the same widths.
      const textLength = element.getComputedTextLength?.();
      if (textLength) setAttributes(copies[i], { textLength, lengthAdjust: "spacingAndGlyphs" });
    });
    const image = new Image();
    image.src = `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(copy))}`;
    await image.decode();
    const lines = this.wrapped(this.caption());
    const [scale, margin] = [3, 12];
    const canvas = html("canvas", {
      width: scale * (this.width + 2 * margin),
      height: scale * (this.height + LINE_HEIGHT * lines.length + 2 * margin),
    });
    const context = canvas.getContext("2d");
    const { color, fontFamily } = getComputedStyle(this.element);
    context.fillStyle = getComputedStyle(this.element).getPropertyValue("--paper");
    context.fillRect(0, 0, canvas.width, canvas.height);
    context.scale(scale, scale);
    context.drawImage(image, margin, margin, this.width, this.height);
    Object.assign(context, { fillStyle: color, font: `${FONT} ${fontFamily}` });
    lines.forEach((words, i) => context.fillText(words, margin, margin + this.height + LINE_HEIGHT * (i + 1)));
    html("a", { href: canvas.toDataURL(), download: `${this.name}.png` }).click();
  }
}

// What Streamlit runs whenever a plot's data changes.
function mounting(Kind) {
  const mounted = new WeakMap();
  return ({ data, parentElement, setTriggerValue }) => {
    if (!mounted.has(parentElement)) mounted.set(parentElement, new Kind(parentElement));
    const plot = mounted.get(parentElement);
    plot.send = (message) => setTriggerValue("message", { id: data.id, ...message });
    plot.show(data);
    return () => {
      plot.destroy();
      mounted.delete(parentElement);
    };
  };
}
