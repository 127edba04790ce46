// What a node's card says, how large it is, and its elements. The fonts and sizes here match cards.css.

const TITLE_FONT = "600 15px";
const SMALL_FONT = "400 12px";
const LABEL_FONT = "500 13px";
const MAX_CARD_WIDTH = 230;
const MAX_FIGURE_WIDTH = 115;
const MAX_TITLE_WIDTH = 200;
const MAX_LABEL_WIDTH = 180;
const ERROR_COLOURS = ["#56b4e9", "#f0c838", "#d5321e"]; // none, a quarter, and half or more wrong

// From 0 for no errors, to 1 for as bad as a guess.
function errorColour(badness) {
  const position = Math.min(2, 2 * badness);
  const low = position < 1 ? 0 : 1;
  return `color-mix(in srgb, ${ERROR_COLOURS[low + 1]} ${Math.round(100 * (position - low))}%, ${ERROR_COLOURS[low]})`;
}

const countOf = (node, wanted) => node.counts.find(([index]) => index === wanted)?.[1] ?? 0;
const shareOf = (node, index) => (node.rows ? percent(countOf(node, index), node.rows) : "");

// Of very many classes only the largest are sent. These are the rows of the others.
function otherRows(node, counts = node.counts) {
  const rest = counts.reduce((left, [, count]) => left - count, node.rows);
  return rest > 1e-9 * node.rows ? rest : 0;
}

const classBar = (node, { colours }) => [
  ...node.counts.map(([index, count]) => [colours[index], count]),
  ["var(--neutral)", otherRows(node)],
];

function classFace(node, asks, tree) {
  const share = shareOf(node, node.best);
  return {
    colour: asks && 2 * countOf(node, node.best) <= node.rows ? "var(--neutral)" : tree.colours[node.best],
    left: counted(node.rows, "row"),
    right: asks ? `${share} ${tree.names[node.best]}` : share,
    // With a class of interest, the probability that was sent is that class's, and not the answer's.
    notes: [
      node.probability && (tree.interest ? `${node.probability} ${tree.names[tree.interest.class]}` : node.probability),
    ],
    bar: classBar(node, tree),
  };
}

// An open split leaves its lift to its branches, which keeps more levels in view.
function rateFace(node, asks, { names, interest }, open) {
  const cases = countOf(node, interest.class);
  const rate = `${shareOf(node, interest.class)} ${names[interest.class]}`;
  return {
    colour: node.colour,
    title: asks ? node.column : rate,
    left: counted(node.rows, "row"),
    right: asks ? rate : node.lift,
    notes: [node.probability, asks ? !open && node.lift : `answers ${names[node.best]}`],
    bar: [
      [node.colour, cases],
      ["transparent", node.rows - cases],
    ],
  };
}

function errorFace({ test: [rows, wrong] = [0, 0] }) {
  return {
    colour: rows ? errorColour((2 * wrong) / rows) : "var(--neutral)",
    left: rows ? `${number(wrong)} of ${number(rows)} wrong` : "no test rows",
    right: rows ? percent(wrong, rows) : "",
    notes: [],
    bar: [
      [ERROR_COLOURS[2], wrong],
      ["transparent", rows - wrong],
    ],
  };
}

function amountFace(node, asks) {
  return {
    colour: node.colour,
    left: counted(node.rows, "row"),
    right: asks ? node.answer : node.spread ? `SD ${node.spread}` : "",
    notes: [],
    bar: [],
    band: node.band,
  };
}

function missFace({ test: [rows] = [0], miss, badness = 0 }) {
  return {
    colour: rows ? errorColour(badness) : "var(--neutral)",
    left: rows ? counted(rows, "test row") : "no test rows",
    right: rows ? `off by ${miss}` : "",
    notes: [],
    bar: [
      [ERROR_COLOURS[2], badness],
      ["transparent", Math.max(0, 1 - badness)],
    ],
  };
}

const FACES = {
  class: { plain: classFace, errors: errorFace },
  amount: { plain: amountFace, errors: missFace },
};

// Everything that shows on a box, as plain values.
function faceOf(box, outline) {
  const { node } = box;
  if (box.more) {
    const title = `${number(box.more)} more`;
    return {
      kind: "more",
      title,
      label: "…",
      left: counted(box.rows, "row"),
      right: "",
      notes: [],
      bar: [],
      colour: "var(--neutral)",
    };
  }
  const asks = isSplit(node) && (box.open || !outline.stepping);
  const byErrors = outline.errors && !node.ghost;
  const byRate = outline.rates && node.rows > 0;
  const hidden = outline.stepping ? "" : `+${number(outline.nodesBelow(node))}`;
  const faces = FACES[outline.tree.kind];
  const face = (byErrors ? faces.errors : byRate ? rateFace : faces.plain)(node, asks, outline.tree, box.open);
  const filled = (byErrors || byRate || face.band) && !box.open;
  return {
    title: asks ? node.column : answerOf(node, outline.tree),
    ...face,
    notes: [...face.notes, asks && node.remark?.[0], node.edited && "✎ set by hand"].filter(Boolean),
    kind: [asks ? "split" : "leaf", node.ghost && "ghost", node.empty && "empty", filled && "rated"]
      .filter(Boolean)
      .join(" "),
    mark: asks && node.question !== node.column,
    label: node.label,
    toggle: outline.canOpen(node) && !outline.stepping ? (box.open ? "−" : hidden) : undefined,
    cut: outline.ghosts && node.cut ? [...(asks ? [] : [node.question]), ...node.cut.split(/(?<=,) /)] : undefined,
  };
}

// A figure that names a long class gets a line of its own, so that it neither hides the rows nor is cut short.
function withRoomForFigures(face, measure) {
  if (measure(face.right, SMALL_FONT) <= MAX_FIGURE_WIDTH) return face;
  return { ...face, right: "", notes: [face.right, ...face.notes], stacked: true };
}

function sizeOf(face, measure) {
  const cutLines = face.cut ?? [];
  const title = measure(face.title, TITLE_FONT) + (face.kind === "more" ? 0 : 16);
  const titleLines = title > MAX_TITLE_WIDTH ? Math.min(4, Math.ceil(title / (0.85 * MAX_TITLE_WIDTH))) : 1;
  const widths = [
    Math.min(title, MAX_TITLE_WIDTH),
    measure(face.left, SMALL_FONT) + measure(face.right, SMALL_FONT) + 8,
    ...face.notes.map((line) => Math.min(measure(line, SMALL_FONT), MAX_TITLE_WIDTH)),
    ...cutLines.map((line, i) => measure(line, SMALL_FONT) + (i ? 0 : 18)),
  ];
  const label = face.label === undefined ? 0 : measure(face.label, LABEL_FONT) + 18;
  const labelLines = label > MAX_LABEL_WIDTH ? Math.min(4, Math.ceil(label / (0.85 * MAX_LABEL_WIDTH))) : 1;
  return {
    labelLines,
    titleLines,
    width: clamp(Math.max(...widths) + 21, 84, MAX_CARD_WIDTH),
    height: 40 + 18 * titleLines + 15 * face.notes.length + (face.cut ? 16 * cutLines.length + 12 : 0),
    toggleWidth: face.toggle ? Math.max(17, measure(face.toggle, SMALL_FONT) + 8) : 0,
    labelWidth: Math.min(label, MAX_LABEL_WIDTH),
    labelHeight: label && 6 + 16 * labelLines,
  };
}

// Parts that add up to less than 1, as weighted rows may, would leave a flex box unfilled.
function shareBar(parts) {
  const whole = parts.reduce((sum, [, count]) => sum + count, 0);
  const piece = ([background, count]) => html("i", { style: { background, flex: (100 * count) / whole } });
  return html("div", { class: "bar" }, ...parts.filter(([, count]) => count > 0).map(piece));
}

// The same stretch of amounts on every card, with the mean and a standard deviation on each side of it.
function spreadBar([low, mean, high], colour) {
  const at = (share) => `${100 * share}%`;
  return html(
    "div",
    { class: "bar spread" },
    html("i", { style: { left: at(low), width: at(high - low), background: colour } }),
    html("i", { class: "mean", style: { left: at(mean) } }),
  );
}

const barOf = ({ band, bar, colour }) => (band ? spreadBar(band, colour) : shareBar(bar));

const cutNote = (lines) =>
  html(
    "div",
    { class: "cut" },
    ...lines.map((text, i) => html("div", {}, i === 0 && icon("cut"), html("span", {}, text))),
  );

function cardContents(face, size) {
  const labelSize = { width: `${size.labelWidth}px`, height: `${size.labelHeight}px`, "--lines": size.labelLines };
  const titleAttributes = {
    class: ["title", face.mark && "asks", size.titleLines > 1 && "wraps"].filter(Boolean).join(" "),
    style: { "--lines": size.titleLines },
  };
  const card = html(
    "div",
    { class: "card" },
    html("div", titleAttributes, html("span", {}, face.title)),
    html("div", { class: face.stacked ? "figures stacked" : "figures" }, html("span", {}, face.left), html("span", {}, face.right)),
    ...face.notes.map((line) => html("div", { class: "remark" }, html("span", {}, line))),
    face.kind === "more" ? html("div", { class: "link" }, "Choose…") : barOf(face),
    face.cut && cutNote(face.cut),
  );
  return [
    face.label !== undefined && html("div", { class: "label", style: labelSize }, html("span", {}, face.label)),
    card,
    face.toggle && html("div", { class: "toggle", "data-toggle": "", "aria-hidden": "true" }, face.toggle),
  ].filter(Boolean);
}

const spoken = (face) =>
  [face.label, face.title, face.left, face.right, ...face.notes, face.cut?.join(" ")].filter(Boolean).join(", ");
