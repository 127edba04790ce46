// Puts the tree's questions one at a time. See export/report_questions.py for what it needs beside the explorer's data.
//
// A reply is a range of its column's codes. One that settles a later question too is not asked for again.

const MOST_BUTTONS = 12; // More categories than this are chosen from a list.
const DONT_KNOW = "I don’t know";

class Interview {
  replies = [];

  constructor(tree, { columns, runs }) {
    this.tree = tree;
    this.runs = runs;
    this.columns = new Map(columns.map((column) => [column.name, column]));
  }

  // Where the replies lead. The state is "asking", "leaf", "fallback", or "beyond" the nodes that the file holds.
  position() {
    let node = this.tree.root;
    while (isSplit(node)) {
      if (!node.children.length) return { node, state: "beyond" };
      const reply = this.replies.findLast(({ column }) => column.name === node.column);
      const ways = reply ? this.waysWithin(node, reply) : [];
      if (ways.length !== 1) return { node, state: "asking", reply };
      const { child } = ways[0];
      if (child === null) return { node, state: "fallback" };
      if (!this.tree.byId.has(child)) return { node, state: "beyond" };
      node = this.tree.byId.get(child);
    }
    return { node, state: "leaf" };
  }

  // The codes from `first` to `last`, in stretches that each go one way. A stretch with no branch has the child null.
  waysWithin(node, { first, last }) {
    const ways = [];
    let next = first;
    for (const [low, high, child] of this.runs[node.id]) {
      if (high < first || low > last) continue;
      if (low > next) ways.push({ first: next, last: low - 1, child: null });
      ways.push({ first: Math.max(low, first), last: Math.min(high, last), child });
      next = high + 1;
    }
    if (next <= last) ways.push({ first: next, last, child: null });
    return ways;
  }

  // `earlier` is the reply to the last question about the same column, if there was one.
  choices(node, earlier) {
    const column = this.columns.get(node.column);
    const reply = (label, first, last = first) => ({ column, question: this.question(node), label, first, last });
    const unknown = reply(DONT_KNOW, column.gap);
    if (column.values) {
      const known = column.values.map((value, code) => reply(value, code));
      return { known, others: [reply("Something else", column.missing + 1), unknown] };
    }
    const ways = this.waysWithin(node, earlier ?? { first: 0, last: column.missing - 1 });
    const taken = ways.filter(({ child }) => child !== null);
    const known = taken.map(({ first, last, child }) => reply(this.rangeLabel(child), first, last));
    const untaken = ways.find(({ child }) => child === null);
    const others = untaken ? [reply("None of these", untaken.first, untaken.last)] : [];
    // Whoever has given a range for this column cannot also have a gap there.
    return { known, others: earlier ? others : [...others, unknown] };
  }

  rangeLabel(child) {
    return this.tree.byId.get(child)?.label.replace(/ or \(missing\)$/, "") ?? "Another range";
  }

  question(node) {
    return this.columns.get(node.column).question ?? node.question;
  }
}

class Asker {
  constructor(dialog, tree, asking) {
    this.dialog = dialog;
    this.tree = tree;
    this.interview = new Interview(tree, asking);
    dialog.addEventListener("keydown", (event) => this.moveByArrows(event));
  }

  open() {
    if (!this.dialog.open) this.dialog.showModal();
    this.draw();
  }

  give(reply) {
    this.interview.replies.push(reply);
    this.draw();
  }

  backTo(nReplies) {
    this.interview.replies.length = nReplies;
    this.draw();
  }

  draw() {
    const { node, state, reply } = this.interview.position();
    const step = state === "asking" ? this.questionStep(node, reply) : this.answerStep(node, state);
    this.dialog.replaceChildren(this.bar(), step, this.trail());
    this.dialog.scrollTop = 0;
    // The heading, so that a screen reader says it and a second press of Enter chooses nothing.
    step.querySelector("h2").focus();
  }

  bar() {
    const nReplies = this.interview.replies.length;
    const control = (text, onclick, isOff) =>
      html("button", { type: "button", onclick, disabled: isOff ? "" : undefined }, text);
    return html(
      "div",
      { class: "ask-bar" },
      control("Back", () => this.backTo(nReplies - 1), !nReplies),
      control("Start again", () => this.backTo(0), !nReplies),
      control("Close", () => this.dialog.close()),
    );
  }

  questionStep(node, earlier) {
    const { known, others } = this.interview.choices(node, earlier);
    const choice = (kind) => (reply) =>
      html("button", { type: "button", class: kind, onclick: () => this.give(reply) }, reply.label);
    const main = known.length > MOST_BUTTONS ? [this.list(known)] : known.map(choice("ask-value"));
    return html(
      "div",
      { class: "ask-step", "data-column": node.column },
      html("p", { class: "aside" }, `Question ${this.interview.replies.length + 1}${earlier ? ", more exactly" : ""}`),
      html("h2", { id: "ask-heading", tabindex: -1 }, this.interview.question(node)),
      html(
        "div",
        { class: "ask-choices", role: "group", "aria-labelledby": "ask-heading" },
        ...main,
        ...others.map(choice("ask-other")),
      ),
    );
  }

  list(replies) {
    const select = html("select", { required: "", "aria-labelledby": "ask-heading" });
    select.append(new Option("Choose…", ""));
    replies.forEach(({ label }, at) => select.append(new Option(label, at)));
    const onsubmit = (event) => {
      event.preventDefault();
      this.give(replies[select.value]);
    };
    return html("form", { onsubmit }, select, html("button", { class: "primary" }, "Next"));
  }

  answerStep(node, state) {
    if (state === "beyond") {
      const heading = html("h2", { id: "ask-heading", tabindex: -1 }, "No answer here");
      const why = "The tree goes on, but it is too large for this file to hold. The saved model can give the answer.";
      return html("div", { class: "ask-step" }, heading, html("p", {}, why));
    }
    const paragraph = (text) => text && html("p", {}, text);
    const noBranch = `The tree has no branch for this ${node.column}, so it answers as for all rows that got this far.`;
    return html(
      "div",
      { class: "ask-step ask-answer" },
      html("p", { class: "aside" }, `The tree’s answer for ${this.tree.target}`),
      html("h2", { id: "ask-heading", tabindex: -1 }, answerOf(node, this.tree)),
      paragraph(node.rule && `Because ${node.rule.join(" and ")}.`),
      paragraph(state === "fallback" && noBranch),
      ...this.fillNotes().map(paragraph),
      paragraph(this.support(node)),
      paragraph(node.note),
      paragraph(state === "leaf" && this.tested(node)),
      html("p", { class: "aside" }, this.dialog.dataset.verdict),
    );
  }

  fillNotes() {
    const filled = this.interview.replies.filter(({ label, column }) => label === DONT_KNOW && column.fill !== null);
    return filled.map(({ column }) => `As ${column.name} is not known, it was taken to be ${column.fill}.`);
  }

  support({ rows, counts, best, spread }) {
    const trained = counted(rows, "training row");
    if (!counts) return `The ${trained} like this had a standard deviation of ${spread}.`;
    const [, right] = counts.find(([index]) => index === best) ?? [best, 0];
    const share = `${number(right)} (${percent(right, rows)}) ${right === 1 ? "was" : "were"}`;
    return `Of the ${trained} like this, ${share} ${this.tree.names[best]}.`;
  }

  tested({ test: [rows, wrong] = [0], miss }) {
    if (!this.tree.tested) return "";
    if (!rows) return "No test row was like this, so this answer is unchecked.";
    const tested = counted(rows, "test row");
    if (miss) return `On the ${tested} like this, the typical error was ${miss}.`;
    const right = rows - wrong;
    return `On the ${tested} like this, the answer was right for ${number(right)} (${percent(right, rows)}).`;
  }

  trail() {
    const items = this.interview.replies.map(({ question, label }, at) => {
      const attributes = { type: "button", title: "Change this answer", onclick: () => this.backTo(at) };
      return html("li", {}, html("button", attributes, html("span", {}, question), " ", html("b", {}, label)));
    });
    return html("ol", { class: "ask-trail", "aria-label": "Your answers" }, ...items);
  }

  moveByArrows(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const controls = [...this.dialog.querySelectorAll(".ask-choices :is(button, select)")];
    if (!step || !controls.length || event.target.matches("select")) return;
    event.preventDefault();
    const at = controls.indexOf(event.target);
    controls.at(at < 0 ? Math.min(step, 0) : (at + step) % controls.length).focus();
  }
}

function startAsking(dialog, data) {
  const asker = new Asker(dialog, new Tree(data), JSON.parse(document.getElementById("asking").textContent));
  const opener = document.getElementById("ask-open");
  opener.hidden = false;
  opener.onclick = () => asker.open();
  if (location.hash === "#ask") asker.open();
}
