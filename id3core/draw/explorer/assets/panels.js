// What stands beside the tree: the legend, a node's details, and the list of a wide node's branches.

const LISTED_BRANCHES = 200;

// The root was sent with all the classes, or with the largest of very many.
function classLegend({ target, classes, colours, root }, onPick) {
  const entry = ([index]) =>
    html(
      "button",
      {
        type: "button",
        onpointerenter: () => onPick(index),
        onfocus: () => onPick(index),
        onpointerleave: () => onPick(null),
        onblur: () => onPick(null),
      },
      swatch(colours[index]),
      classes[index],
    );
  const more = classes.length - root.counts.length;
  return [html("b", {}, target), ...root.counts.map(entry), more ? `and ${number(more)} more` : ""];
}

const ramp = (colours) => html("i", { class: "ramp", style: { background: `linear-gradient(to right, ${colours})` } });

function errorLegend({ kind, guessing }) {
  const [title, none, worst] =
    kind === "amount" ? ["Typical error on test rows", "0", guessing] : ["Test rows wrong", "0%", "50%"];
  return [html("b", {}, title), html("span", {}, none, ramp(ERROR_COLOURS), `${worst} or more`)];
}

function amountLegend({ target, scale: { colours, marks, key } }) {
  const sample = spreadBar([0.2, 0.5, 0.8], "var(--neutral)");
  return [
    html("b", {}, target),
    html("span", {}, marks[0], marks.length > 1 && ramp(colours), marks[2]),
    html("span", { class: "key", title: key }, sample, "mean ± standard deviation (SD)"),
  ];
}

function rateLegend({ interest }) {
  const [[none, overall, top], [low, middle, high]] = [interest.marks, interest.colours];
  return [
    html("b", {}, interest.title),
    html("span", { class: "rates" }, none, ramp([low, middle]), overall, ramp([middle, high]), top),
  ];
}

// Pointing at a class in the legend picks it, which fades the nodes of all others.
class Legend {
  element = html("div", { class: "legend", role: "group", "aria-label": "Legend" });
  picked = null;

  constructor(onPick) {
    this.onPick = onPick;
  }

  update({ tree, errors, rates }) {
    const legend = errors ? errorLegend : rates ? rateLegend : tree.scale ? amountLegend : classLegend;
    if (tree === this.tree && legend === this.legend) return;
    Object.assign(this, { tree, legend, picked: null });
    const pick = (index) => {
      this.picked = index;
      this.onPick();
    };
    this.element.replaceChildren(...legend(tree, pick));
  }
}

function statusText({ tree, boxes, outline }) {
  const shown = boxes.reduce((sum, { more, node }) => sum + (more || node.ghost ? 0 : (node.empty ?? 1)), 0);
  const all = tree.root.below + 1;
  const real =
    shown < all ? `${number(shown)} of ${number(all)} nodes, ${number(all - shown)} hidden` : counted(all, "node");
  return outline.ghosts ? `${real} · ${number(tree.ghosts)} cut` : real;
}

function countTable(node, { classes, colours }, limit) {
  const counts = node.counts.toSorted((a, b) => b[1] - a[1]);
  const row = (...cells) => html("tr", {}, ...cells.map((cell) => html("td", {}, ...[cell].flat())));
  const rows = counts
    .slice(0, limit)
    .map(([index, count]) => row([swatch(colours[index]), classes[index]], number(count), percent(count, node.rows)));
  const rest = otherRows(node, counts.slice(0, limit));
  if (rest) rows.push(row("Other classes", number(rest), percent(rest, node.rows)));
  return html("table", {}, ...rows);
}

function amountTable({ rows, answer, spread }) {
  const row = (name, figure) => html("tr", {}, html("td", {}, name), html("td", {}, figure));
  const figures = [row("Training rows", number(rows)), row("Answer", answer), row("Standard deviation", spread)];
  return spread && html("table", {}, ...figures);
}

function testNote({ test: [rows, wrong] = [0], miss }) {
  if (!rows) return "";
  const tested = counted(rows, "test row");
  return miss ? `The typical error on its ${tested} is ${miss}.` : `${number(wrong)} of ${tested} wrong.`;
}

// Everything about a node, with no text cut short.
function description(node, tree, classLimit) {
  const conditions = node.rule ?? (node.condition ? [node.condition] : []);
  const word = (i) => node.rule && html("span", { class: "word" }, i ? "and " : "if ");
  const note = (text) => text && html("p", { class: "note" }, text);
  return [
    html(
      "div",
      { class: "rule" },
      !conditions.length && "All rows",
      ...conditions.map((text, i) => html("div", {}, word(i), text)),
    ),
    html(
      "p",
      {},
      isSplit(node) ? "Splits on " : "Predicts ",
      html("b", {}, isSplit(node) ? node.column : answerOf(node, tree)),
    ),
    node.counts ? countTable(node, tree, classLimit) : amountTable(node),
    note(
      node.lift && `Here ${tree.names[tree.interest.class]} has ${node.lift}: its rate divided by the overall rate.`,
    ),
    note(node.note),
    note(node.edited && isSplit(node) && "This split was set by hand."),
    note(testNote(node)),
    note(node.remark?.[1]),
    note(node.why),
    note(node.ghost && `Cut off further up. ${realNode(node).why}`),
  ].filter(Boolean);
}

class Tooltip {
  element = html("div", { class: "tooltip", role: "tooltip", hidden: "" });

  show(card, node, tree) {
    this.element.replaceChildren(...description(node, tree, 6));
    this.element.hidden = false;
    const room = this.element.parentElement.getBoundingClientRect();
    const at = card.getBoundingClientRect();
    const { offsetWidth: width, offsetHeight: height } = this.element;
    const beside = [at.right + 18, at.left - 12 - width].find((x) => x >= room.left && x + width <= room.right);
    const under = at.bottom + 16 + height <= room.bottom ? at.bottom + 16 : at.top - 8 - height;
    const [x, y] = beside === undefined ? [at.left, under] : [beside, at.top];
    this.element.style.left = `${clamp(x - room.left, 4, room.width - width - 4)}px`;
    this.element.style.top = `${clamp(y - room.top, 4, room.height - height - 4)}px`;
  }

  hide() {
    this.element.hidden = true;
  }
}

// A sheet over one side of the stage.
class Sheet {
  element = html("aside", { class: "sheet", hidden: "" });

  show(label, ...children) {
    this.element.replaceChildren(
      button("Close", "close", () => this.hide()),
      ...children,
    );
    this.element.ariaLabel = label;
    this.element.hidden = false;
  }

  hide() {
    this.element.hidden = true;
  }
}

// A searchable list of a node's branches, largest first.
function branchPicker(node, tree, onPick) {
  const branches = largest(node.children);
  const list = html("div", { class: "choices" });
  const note = html("p", { class: "note" });
  const search = html("input", { type: "search", placeholder: "Find a value", "aria-label": "Find a branch" });
  const choice = (child) =>
    html(
      "button",
      { type: "button", onclick: () => onPick(child) },
      html("span", {}, child.label),
      html("small", {}, counted(child.rows, "row")),
      barOf(FACES[tree.kind].plain(child, false, tree)),
    );
  search.oninput = () => {
    const found = branches.filter((child) => child.label.toLowerCase().includes(search.value.toLowerCase()));
    const listed = found.slice(0, LISTED_BRANCHES);
    list.replaceChildren(...listed.map(choice));
    const searched =
      branches.length < node.branches ? ` The search covers the largest ${number(branches.length)}.` : "";
    note.textContent = `${number(listed.length)} of ${counted(node.branches, "branch", "branches")}, largest first.${searched}`;
  };
  search.oninput();
  return [html("div", { class: "rule" }, node.column), search, note, list];
}
