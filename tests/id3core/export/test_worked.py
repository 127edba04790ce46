"""The working as it is written out."""

import base64
import html
import math
import re
import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from random_tables import random_settings, random_table

import id3core
from id3core.export.worked import node_html, whole_tree_text, worked_solution
from id3core.settings import METHODS

AGES = pd.DataFrame({"age": [20, 30, 40, 50, 60, 70, 80, 90], "y": list("aaabbbba")})


def words(page):
    return " ".join(html.unescape(re.sub(r"<style>.*?</style>|<[^>]+>", " ", page, flags=re.S)).split())


def root_html(table, target="y", tried=True, **settings):
    model = id3core.train(table, target, **settings)
    return node_html(model.fitted, id3core.Workings(model, table).at(0), tried)


def written_sums(page):
    """The value of the left and right side of each equation that is written in full."""
    for text in re.findall(r'<p class="sum">(.*?)</p>|<td>(.*?)</td>', page):
        sides = html.unescape("".join(text)).replace(",", "").split(" = ")
        if (
            len(sides) > 1
            and re.fullmatch(r"(?:[\d.()/ +−×²√]|log₂)+", sides[-2])
            and re.fullmatch(r"−?[\d.]+", sides[-1])
        ):
            formula = sides[-2].replace(") log₂", ")*log₂").replace("log₂", "log2").replace("²", "**2")
            formula = formula.replace("√", "sqrt")
            yield [eval(side.replace("−", "-").replace("×", "*"), dict(vars(math))) for side in (formula, sides[-1])]


@pytest.mark.parametrize("seed", range(24))
def test_every_sum_that_is_written_is_right(seed):
    table, method = random_table(seed, 60), list(METHODS)[seed % 4]
    settings = {"criterion": ["gain", "gain-ratio", "majority-error"][seed % 3]} if method == "id3" else {}
    settings["class_weight"] = [None, None, "balanced", None, {table["y"][0]: 3}][seed % 5]
    model = id3core.train(table, "y", method=method, max_depth=1, **settings)
    found = np.array(list(written_sums(worked_solution(id3core.Workings(model, table)))))
    assert len(found) or model.n_nodes == 1
    # Expected counts are written to two places, and their squares show it.
    assert all(left == pytest.approx(right, rel=0.03 if method == "chaid" else 0, abs=1e-3) for left, right in found)


@pytest.mark.parametrize("seed", range(40))
def test_any_tree_can_be_written_out(seed):
    table = random_table(seed, 50)
    model = id3core.train(table, "y", **random_settings(seed))
    workings = id3core.Workings(model, table)
    text = words(worked_solution(workings, tried=True) + node_html(model.fitted, workings.at(0), tried=True))
    assert len(re.findall(r"Step \d+\. ", text)) >= model.fitted.tree.live.sum()
    assert not re.search(r"\b(nan|inf|None|np\.\w+)\b|0\.0e\+00", text)


@pytest.mark.parametrize("method", METHODS)
def test_users_text_stays_text(method):
    table = pd.concat([AGES] * 5).replace({"a": "<u>R&D", "b": "<b>"}).rename(columns={"age": "<i>age"})
    table["<i>shop"] = ["<b>1", "<b>1", "<b>2", "<b>3"] * 10
    model = id3core.train(table, "y", method=method, pre_prune=True, significance=0.5, post_prune=True)
    workings = id3core.Workings(model, table)
    page = worked_solution(workings, tried=True) + node_html(model.fitted, workings.at(0), tried=True)
    assert "&lt;u&gt;R&amp;D" in page
    assert not any(tag in page for tag in ("<i>", "<b>", "<u>"))


def test_every_cut_is_listed_and_charted_on_request():
    page = root_html(AGES, method="cart")
    assert "7 cuts were tried" in words(page) and "45 a: 3, b: 0 a: 1, b: 4 0.20000 0.30000" in words(page)
    chart = base64.b64decode(re.search(r"base64,([^\"]+)", page)[1]).decode()
    assert "best: 45" in chart and chart.count("<circle") == 8
    assert "cuts were tried" not in root_html(AGES, tried=False, method="cart")


def test_very_many_cuts_give_a_small_page():
    table = pd.DataFrame({"x": np.random.default_rng(0).normal(size=5_000)}).assign(y=lambda rows: rows["x"] > 1)
    page = root_html(table, method="cart")
    assert "4,999 cuts were tried. These are the best 15." in words(page) and len(page) < 40_000


def test_a_pruning_is_written_only_when_it_is_on(tennis):
    def sections(**settings):
        return re.findall(r"<h4>(P\w+-pruning)", root_html(tennis, "PlayTennis", **settings))

    assert sections(post_prune=False) == []
    assert sections() == ["Post-pruning"]
    assert sections(pre_prune=True, significance=0.5, post_prune=False) == ["Pre-pruning"]
    assert "As a leaf: 5.5. With the split: 0.5 + 0.5 + 0.5 + 0.5 + 0.5 = 2.5." in root_html(tennis, "PlayTennis")


def test_shared_gaps_and_the_penalty():
    table = pd.concat([AGES, pd.DataFrame({"age": [np.nan] * 2, "y": ["a", "b"]})])
    text = words(root_html(table, method="c4.5"))
    assert "age is known in 8 rows (a: 4, b: 4), of the node's 10" in text
    assert "Gain = (8/10) × (1.00000 − 0.45121) = 0.43904" in text
    assert "log₂(5) / 10 = 0.23219" in text


def test_it_is_the_net_gain_that_is_held_to_the_average():
    table = pd.DataFrame({"job": list("ccmcss"), "age": [23, 39, 34, 36, 19, 24], "pay": [21, 33, 55, 44, 8, 10]})
    text = words(root_html(table.assign(y=list("nnyynn")), method="c4.5"))
    assert "Its net gain, 0.19499, is below the average of 0.42456" in text
    assert "Average net gain = (0.65414 + 0.19499) / 2 = 0.42456" in text
    assert "so not in the average: job." in text


def test_chaid_shows_its_merges_and_multiplier():
    table = pd.DataFrame({"shop": list("pqrs") * 30, "y": list("aabb") * 30})
    text = words(root_html(table, method="chaid"))
    assert "p q p = 1.00" in text and "r s p = 1.00" in text and "S(4, 2) = 7" in text
    assert "Adjusted p = 6.3e-28 × 7 = 4.4e-27" in text


def test_chaid_counts_plain_rows_whatever_the_class_weights():
    table = pd.DataFrame({"shop": list("ppqq") * 30, "y": list("aaab") * 30})
    text = words(root_html(table, method="chaid", class_weight="balanced"))
    assert "q 30 (45.00) 30 (15.00)" in text and "= 40.000 Degrees of freedom" in text
    assert "so p = 2.5e-10 " in text and "Adjusted p = 2.5e-10 × 1" in text


def test_a_p_too_small_for_a_float_is_not_zero():
    table = pd.DataFrame({"shop": list("pq") * 2_000, "y": list("ab") * 2_000})
    assert "p = 3.2e-871" in words(root_html(table, pre_prune=True))


def test_a_split_that_won_by_looking_ahead_says_so():
    a, b = np.arange(80) % 2, np.arange(80) // 2 % 2
    table = pd.DataFrame({"hint": (a ^ b) ^ (np.arange(80) < 24), "a": a, "b": b, "y": a ^ b}).astype(str)
    text = words(root_html(table, max_leaves=4, lookahead=3, post_prune=False))
    assert "a won by looking ahead. hint has the highest gain" in text


def test_pruning_on_a_validation_table():
    table = pd.DataFrame({"shop": list("ppqqq"), "y": list("aabbb")})
    validation = pd.DataFrame({"shop": list("pppq"), "y": list("bbab")})
    model = id3core.train(table, "y", prune_rule="reduced-error", validation=validation)
    workings = id3core.Workings(model, table, validation)
    assert "2 of 4 (50.0%) before post-pruning, and 3 of 4 (75.0%) after it" in whole_tree_text(workings)
    text = words(worked_solution(workings))
    assert "Step 2. shop = p → a" in text and "3 of 4 (75.0%) as a leaf, and 2 of 4 (50.0%) with the split" in text


@pytest.mark.parametrize("method", METHODS)
def test_the_solution_fits_the_paper(browser, tmp_path, method):
    random = np.random.default_rng(0)
    table = pd.DataFrame(
        {"a rather long name for a column": random.integers(9, size=300), "b": random.normal(size=300)}
    )
    table["y"] = [f"class {number}" for number in (table.iloc[:, 0] + random.integers(4, size=300))]
    model = id3core.train(table, "y", method=method, max_depth=1, features=list(table.columns[:2]))
    page = browser.new_page(viewport={"width": 672, "height": 900})  # A4 less its margins
    page.emulate_media(media="print")
    page.set_content(worked_solution(id3core.Workings(model, table), tried=True))
    overflow = page.evaluate("document.documentElement.scrollWidth - innerWidth")
    page.pdf(path=tmp_path / "solution.pdf", format="A4")
    page.close()
    assert overflow <= 0
    if shutil.which("pdftotext"):
        printed = subprocess.run(["pdftotext", tmp_path / "solution.pdf", "-"], capture_output=True, text=True).stdout
        assert "The columns compared" in printed and "The finished tree" in printed


def test_the_solution_has_the_table_a_drawing_and_c45s_formula(tennis):
    page = worked_solution(id3core.Workings(id3core.train(tennis, "PlayTennis", method="c4.5"), tennis))
    text = words(page)
    assert "Row Outlook Temperature Humidity Wind PlayTennis 1 Sunny Hot High Weak No 2 Sunny" in text
    assert page.count('class="box leaf"') == 5 and page.count('class="box split"') == 3
    assert "1 − 0.25^(1/n)" in text and "f = (e + 0.5) / n, and z = 0.6745" in text
    assert "Upper limit as one leaf = (0.3929 + 0.6745² / (2 × 14) + " in text and "/ 14) = 0.483" in text


def test_a_large_table_stays_out_of_the_solution_and_a_large_tree_is_drawn_in_part():
    random = np.random.default_rng(0)
    table = pd.DataFrame({"x": random.normal(size=201), "y": random.choice(["a", "b"], 201)})
    page = worked_solution(id3core.Workings(id3core.train(table, "y", method="cart", max_depth=7), table))
    assert 'class="data"' not in page and "201 rows and 1 column to split on" in page
    assert 'class="box hidden"' in page


PRICES = pd.DataFrame({"shop": list("pppqqq"), "age": [1, 4, 2, 6, 3, 5], "y": [1.0, 2, 3, 7, 8, 12]})


def test_an_amount_by_squared_error():
    text = words(root_html(PRICES, method="cart", target_kind="amount"))
    assert "Mean = (1 + 2 + 3 + 7 + 8 + 12) / 6 = 5.50000" in text and "Variance = 89.5000 / 6 = 14.9167" in text
    assert "shop ✓ p | q 2.6667 12.2500 73.5000 0.82123" in text
    assert "5 cuts were tried" in text and "4.5 4 rows, mean 3.50 2 rows, mean 9.50 6.9167 8.0000" in text


def test_an_amount_by_standard_deviation_with_both_prunings():
    settings = {"criterion": "standard-deviation", "pre_prune": True, "leaf_price": 0.1, "features": ["shop"]}
    text = words(root_html(PRICES, target_kind="amount", **settings))
    assert "Reduction = 3.86221 − 1.48837 = 2.37384" in text
    assert "F = (73.5000 / 1) / (16.0000 / 4) = 18.375 The chance of so large an F is p = 0.0128" in text
    assert "a price of 0.1 × the root's squared error, which is 8.9500" in text
    assert "As a leaf: 98.4500. With the split: 10.9500 + 22.9500 = 33.9000." in text


def test_an_amount_pruned_on_validation_rows():
    validation = pd.DataFrame({"shop": list("pq"), "y": [6.5, 4.5]})
    settings = {"target_kind": "amount", "features": ["shop"], "prune_rule": "reduced-error"}
    workings = id3core.Workings(id3core.train(PRICES, "y", validation=validation, **settings), PRICES, validation)
    text = words(worked_solution(workings))
    assert "2.0000 as a leaf, and 40.5000 with the split" in text
    assert "a squared error of 40.5000 before post-pruning, and 2.0000 after it" in text


@pytest.mark.parametrize("seed", range(12))
def test_every_sum_about_an_amount_is_right(seed):
    table = random_table(seed, 30)
    table["y"] = (np.random.default_rng(seed).normal(size=len(table)).round(2) + 2 * (table["y"] > "c0")) * 10 ** (
        seed % 4
    )
    settings = [
        {"method": "cart", "post_prune": True},
        {"method": "chaid", "significance": 0.5},
        {"criterion": "standard-deviation", "missing": "share", "pre_prune": True, "significance": 0.5},
    ][seed % 3]
    model = id3core.train(table, "y", target_kind="amount", max_depth=2, **settings)
    page = worked_solution(id3core.Workings(model, table), tried=True)
    found = list(written_sums(page))
    assert found and not re.search(r"\b(nan|inf|None|np\.\w+)\b", words(page))
    assert all(left == pytest.approx(right, rel=1e-3, abs=1e-3 * 10 ** (seed % 4)) for left, right in found)


def test_a_tree_from_elsewhere_claims_no_choice(tennis):
    fitted = replace(id3core.train(tennis, "PlayTennis", method="cart").fitted, origin="another program")
    workings = id3core.Workings(fitted, tennis.head(4))
    text = words(node_html(fitted, workings.at(0)))
    assert "was made by another program, and not here" in text and "Gain = 0.50000 − 0.33333 = 0.16667" in text
    solution = words(worked_solution(workings))
    assert "No row of this table reaches it" in solution and "highest" not in solution + text
