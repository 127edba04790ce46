"""The report's questions, answered in a browser as a reader would."""

import re

import numpy as np
import pandas as pd
import pytest
from explorer_cases import HOSTILE_TEXTS, risk_model, risk_table
from playwright.sync_api import expect

import id3core
from id3core.cli import main
from id3core.export import report
from id3core.summary import summary_of

# Answers from what is on the screen alone, and gives the columns asked, the answer and the sentences under it.
ANSWER_ALL = """rows => rows.map(row => {
  const dialog = document.getElementById("ask");
  const buttons = () => [...dialog.querySelectorAll("button")];
  const press = text => buttons().find(button => button.textContent === text).click();
  const fits = (label, value) => {
    const bounds = [...label.matchAll(/([>≤]) (-?[\\d.]+)/g)];
    if (!bounds.length) throw Error(label);
    return bounds.every(([, sign, cut]) => (sign === ">" ? value > +cut : value <= +cut));
  };
  press("Start again");
  const asked = [];
  for (let step; (step = dialog.querySelector("[data-column]")); ) {
    const value = row[step.dataset.column];
    asked.push(step.dataset.column);
    const choices = [...step.querySelectorAll(".ask-value")];
    const option = [...step.querySelectorAll("option")].find(one => one.text === value);
    const isNumber = typeof value === "number";
    const choice = choices.find(one => (isNumber ? fits(one.textContent, value) : one.textContent === value));
    if (value === null) press("I don’t know");
    else if (choice) choice.click();
    else if (option) (option.selected = true), press("Next");
    else press(isNumber ? "None of these" : "Something else");
  }
  return [asked, dialog.querySelector("h2").textContent, dialog.querySelector(".ask-answer").textContent];
})"""


@pytest.fixture
def asking(browser):
    context = browser.new_context(offline=True, viewport={"width": 400, "height": 700})
    faults = []

    def open_page(html):
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error.message))
        page.on("request", lambda request: faults.append(request.url))
        page.set_content(html)
        page.get_by_role("button", name="Ask the tree").press("Enter")
        return page

    yield open_page
    context.close()
    assert faults == []


def seeded_table(seed, n_rows, n_towns=16):
    random = np.random.default_rng(seed)
    size, town, plan, noise = random.integers(0, 60, (4, n_rows))
    columns = {"size": size / 8, "town": [f"t{at % n_towns}" for at in town], "plan": np.take(list("abc"), plan % 3)}
    score = size + town % 4 * 15 + plan % 3 * 12 + noise / 3
    table = pd.DataFrame(columns).mask(random.random((n_rows, 3)) < 0.08)
    return table.assign(y=np.where(score > 75, "high", "low"), price=score * 10.5)


@pytest.mark.parametrize(
    ("target", "settings"),
    [
        ("y", {"method": "id3", "post_prune": False, "empty_branches": True}),
        ("y", {"method": "id3", "missing": "branch", "post_prune": False, "positive": "high", "cutoff": 0.15}),
        ("y", {"method": "c4.5"}),
        ("y", {"method": "cart", "post_prune": False}),
        ("y", {"method": "chaid"}),
        ("price", {"method": "id3"}),
        ("price", {"method": "cart", "max_leaves": 40}),
    ],
)
def test_the_answers_are_the_models(asking, target, settings):
    features = ["size", "town", "plan"]
    model = id3core.train(seeded_table(0, 500), target, features=features, **settings)
    rows = seeded_table(1, 120, n_towns=18)[features]
    records = rows.astype(object).where(rows.notna(), None).to_dict("records")
    found = asking(model.to_html()).evaluate(ANSWER_ALL, records)
    summary, tree = summary_of(model.fitted), model.fitted.tree
    assert [answer for _, answer, _ in found] == [summary.text(answer) for answer in model.predict(rows)]
    for (asked, _, text), stop in zip(found, model.fitted.route(rows), strict=True):
        splits = [node for node in tree.path(stop) if tree.is_split[node]]
        assert set(asked) == {model.fitted.column_at(node).name for node in splits}
        assert max(asked.count("town"), asked.count("plan")) <= 1
        assert ("no branch" in text) == tree.is_split[stop]


def test_by_keyboard_on_a_phone_with_a_way_back(asking):
    html = risk_model().to_html(test=risk_table(40, 10), questions={"Plan": "Which plan are they on?"})
    page = asking(html)
    dialog = page.get_by_role("dialog")
    expect(dialog.get_by_role("heading")).to_have_text("Which plan are they on?")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(dialog.get_by_role("heading")).to_be_focused()
    expect(dialog).to_contain_text("Because plan = yearly.")
    expect(dialog).to_contain_text("On the 100 test rows like this, the answer was right for 90 (90%).")
    assert dialog.evaluate("dialog => dialog.scrollWidth <= dialog.clientWidth")
    dialog.get_by_role("button", name="Back").press("Enter")
    expect(dialog.get_by_role("heading")).to_have_text("Which plan are they on?")
    page.keyboard.press("Escape")
    expect(dialog).to_be_hidden()


def test_users_text_stays_text(asking):
    table = pd.DataFrame({"__proto__": HOSTILE_TEXTS[:10], "y": HOSTILE_TEXTS[:10]})
    model = id3core.train(table, "y", features=["__proto__"], post_prune=False)
    question = "</script><img src=x onerror=alert(1)> $& {0}"
    page = asking(model.to_html(questions={"__proto__": question}))
    assert page.locator("#ask h2").text_content() == question
    found = page.evaluate(f"texts => ({ANSWER_ALL})(texts.map(text => ({{['__proto__']: text}})))", HOSTILE_TEXTS[:10])
    assert [answer for _, answer, _ in found] == model.predict(table).tolist()


def test_past_the_nodes_in_the_file_there_is_no_answer(asking, monkeypatch):
    monkeypatch.setattr(report, "REPORT_NODES", 2)
    model = id3core.train(seeded_table(0, 500), "y", features=["size", "town"], method="cart", post_prune=False)
    page = asking(model.to_html())
    while (unknown := page.get_by_role("button", name="I don’t know", exact=True)).count():
        unknown.click()
    expect(page.locator("#ask h2")).to_have_text("No answer here")


def test_a_question_for_no_column_is_refused():
    with pytest.raises(id3core.DataError, match=re.escape("'plam', which is no column. The tree asks about plan.")):
        risk_model().to_html(questions={"plam": "Which?"})


def test_the_command_takes_questions(tmp_path):
    model, page = str(tmp_path / "model.json"), tmp_path / "report.html"
    risk_model().save(model)
    main(["export", model, "--output", str(page), "--question", "plan=Is plan = monthly?"])
    assert '"question":"Is plan = monthly?"' in page.read_text(encoding="utf-8")
