"""A visitor wanders through the dashboard. After each step, the library must grow from what the sidebar says the tree
that is on screen and in the main downloads. Now and then, every download must equal that of a new visitor who opens the
same run."""

import io
import random
from unittest import mock
from zipfile import ZipFile

import pandas as pd
import pytest
from app_testing import checked, downloaded, figures, labelled, opened, reloaded, upload, view
from dashboard import SAMPLES

import id3core
from id3app.host import downloads
from id3app.sidebar.titles import TITLES
from id3app.state.sources import File, Source
from id3app.tabs import TABS
from id3app.views import tree
from id3core.settings import HELP

SHEETS = {
    "birds": pd.read_csv(SAMPLES / "penguins.csv").iloc[::3],
    "customers": pd.read_csv(SAMPLES / "churn.csv").head(90).drop(columns="customer_id"),
}
TARGETS = {"birds": ["species", "sex", "body_mass_g"], "customers": ["churn", "plan", "monthly_charge"]}
NUMBERS = {"max_depth": [None, 2, 4], "max_leaves": [None, 5], "min_leaf": [1, 4], "seed": [0, 1, 2]}
NUMBERS |= {"significance": [0.05, 0.3], "leaf_price": [0.02, 0.5], "confidence": [0.1, 0.25]}
# Each view with a download, and the values of the widgets that lead to it.
VIEWS_WITH_DOWNLOADS = [
    ("Tree", None, {}),
    ("Results", "Accuracy", {}),
    ("Results", "Segments", {}),
    ("Rules", None, {}),
    ("Predict", None, {"predict mode": "A whole file"}),
    ("Export", None, {"code": "Text", "format": "svg"}),
]
FILES = {"tree.png", "worked-solution.html", "rows.csv", "test-rows.csv", "segments.csv", "likeliest.csv"}
FILES |= {"likeliest.xlsx", "rules.csv", "rule-1.csv", "scored.csv", "scored.xlsx", "report.html", "tree.xlsx"}
FILES |= {"tree.svg", "model.json", "grow_tree.py", "tree.txt"}


@pytest.fixture(scope="module")
def workbook():
    content = io.BytesIO()
    with pd.ExcelWriter(content) as writer:
        for name, table in SHEETS.items():
            table.to_excel(writer, sheet_name=name, index=False)
    return content.getvalue()


def every_download(app, to_score):
    """By file name. A workbook is given as its parts, without the time at which it was made."""
    work = app.session_state.visit.work
    work.to_score, work.kept[tree.BELOW] = Source(File("new.csv", to_score)), "The rows"

    def run(tab, part, state):
        if tab == "Rules":
            view(app, tab)
            work.kept["rules"].chosen = 1  # as a click on that rule would
        return view(app, tab, part, **state)

    with mock.patch("id3app.host.downloads._send") as send:
        for place in VIEWS_WITH_DOWNLOADS:
            for key in [button.key for button in run(*place).button if str(button.key).startswith("get ")]:
                app.session_state[downloads._WANTED] = key
                run(*place)
    return {name: parts_of(content) if name.endswith("xlsx") else content for (name, content), _ in send.call_args_list}


def parts_of(workbook):
    with ZipFile(io.BytesIO(workbook)) as book:
        return {name: book.read(name) for name in book.namelist() if name != "docProps/core.xml"}


class Visitor:
    def __init__(self, workbook, seed):
        self.workbook, self.random = workbook, random.Random(seed)
        self.tables = {name: id3core.read_table(io.BytesIO(workbook), sheet=name) for name in SHEETS}
        self.app = upload(opened(), "book.xlsx", workbook)
        self.last_seen = {}  # each sheet's tree

    @property
    def sheet(self):
        return self.app.selectbox(key="read sheet").value

    @property
    def tree(self):
        return self.app.session_state.visit.shown.model.to_text()

    def any_of(self, widgets, keys):
        return self.random.choice([widget for widget in widgets if widget.key in keys])

    def set(self, widget, values):
        checked(widget.set_value(self.random.choice(list(values))).run())

    # The steps

    def choose_a_method(self):
        methods = self.app.button_group(key="method")
        self.set(methods, map(str.lower, methods.options))

    def flip_a_switch(self):
        switch = self.any_of(self.app.toggle, ("pre_prune", "post_prune"))
        self.set(switch, [not switch.value])

    def pick_from_a_list(self):
        box = self.any_of(self.app.sidebar.selectbox, (*TITLES, "positive"))
        self.set(box, box.options)

    def type_a_number(self):
        box = self.any_of(self.app.number_input, NUMBERS)
        self.set(box, NUMBERS[box.key])

    def move_a_slider(self):
        slider = self.any_of(self.app.slider, ("bins", "test_percent"))
        self.set(slider, [2, 3, 7] if slider.key == "bins" else [20, 25, 35])

    def choose_a_target(self):
        self.set(self.app.selectbox(key="target"), TARGETS[self.sheet])

    def leave_out(self):
        box = self.app.multiselect(key="left_out")
        self.set(box, [self.random.sample(box.options, self.random.randint(0, 2))])

    def open_a_tab(self):
        tab = self.random.choice(list(TABS))
        view(self.app, tab, self.random.choice(list(TABS[tab])))

    def open_another_sheet(self):
        self.set(self.app.selectbox(key="read sheet"), SHEETS.keys() - {self.sheet})
        assert self.tree == self.last_seen.get(self.sheet, self.tree)

    def reload(self):
        before = self.tree
        self.app = upload(reloaded(self.app), "book.xlsx", self.workbook)
        assert self.tree == before

    def go_back_in_history(self):
        box = labelled(view(self.app, "Improve", comparison="History").selectbox, "Go back")
        lines = self.app.dataframe[0].value.set_index("Run")
        if box.options:
            number = int(self.random.choice(box.options).split()[1].rstrip(":"))
            box.set_value(number)
            assert figures(view(self.app, "Improve"))["Nodes"] == str(lines["Nodes"][number])

    # What must hold

    def plan_on_screen(self):
        sidebar = self.app.sidebar
        widgets = [*sidebar.toggle, *sidebar.slider, *sidebar.number_input, *sidebar.button_group]
        settings = {widget.key: widget.value for widget in widgets if widget.key in HELP}
        for box in sidebar.selectbox:
            if box.key in TITLES:
                settings[box.key] = next(value for value, title in TITLES[box.key].items() if title == box.value)
            elif box.key == "positive" and box.value != "None":
                settings["positive"] = box.value.partition(" (suggested")[0]
        left_out = self.app.multiselect(key="left_out")
        settings["features"] = [name for name in left_out.options if name not in left_out.value]
        target, percent = self.app.selectbox(key="target").value, self.app.slider(key="test_percent").value
        return id3core.Plan(target, id3core.Settings(**settings), test_share=percent / 100)

    def check(self):
        assert not self.app.error, self.app.error[0].value
        run = id3core.run_plan(self.plan_on_screen(), self.tables[self.sheet])
        model, on_screen = run.model, list(figures(self.app).values())
        assert self.tree == model.to_text()
        assert (on_screen[0].strip("` "), figures(self.app)["Leaves"]) == (
            run.score.text(run.score.headline),
            str(model.n_leaves),
        )
        self.last_seen[self.sheet] = self.tree
        self.check_downloads(model)

    def check_downloads(self, model):
        view(self.app, "Export")
        assert id3core.load(io.BytesIO(downloaded(self.app, "Save the model"))).to_text() == model.to_text()
        codes = [("SQL", "sql", lambda: model.to_sql("my_table")), ("Python", "py", model.to_python)]
        kind, suffix, write = self.random.choice(codes)
        assert downloaded(view(self.app, "Export", code=kind), f"Download tree.{suffix}").decode() == write()
        rules = pd.read_csv(io.BytesIO(downloaded(view(self.app, "Rules"), "Download the rules")))
        assert rules["if"].tolist() == model.rules()["if"].tolist()

    def check_every_download(self):
        to_score = SHEETS[self.sheet].to_csv(index=False).encode()
        own = every_download(self.app, to_score)
        newcomer = upload(upload(opened(), "model.json", own["model.json"]), "book.xlsx", self.workbook)
        fresh = every_download(newcomer, to_score)
        assert own.keys() == FILES
        assert [name for name in own if own[name] != fresh[name]] == []


STEPS = [
    Visitor.choose_a_method,
    Visitor.flip_a_switch,
    Visitor.pick_from_a_list,
    Visitor.type_a_number,
    Visitor.move_a_slider,
    Visitor.choose_a_target,
    Visitor.leave_out,
    Visitor.open_a_tab,
    Visitor.open_another_sheet,
    Visitor.reload,
    Visitor.go_back_in_history,
]
EVERY_DOWNLOAD_EACH = 12  # steps


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 5))])
def test_the_tree_and_the_downloads_are_those_of_the_choices_on_screen(workbook, seed):
    visitor = Visitor(workbook, seed)
    visitor.check()
    steps = STEPS * (2 if seed else 1)
    for number, step in enumerate(visitor.random.sample(steps, len(steps))):
        print(step.__name__)  # shown when the test fails
        step(visitor)
        visitor.check()
        if seed and number % EVERY_DOWNLOAD_EACH in (
            0,
            1,
        ):  # twice running, to catch a result that is kept
            visitor.check_every_download()
