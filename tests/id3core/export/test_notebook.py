import pandas as pd
from explorer_cases import noise
from playwright.sync_api import expect

import id3core


def test_a_viewer_without_scripts_gets_the_tree_as_text():
    model = id3core.train(pd.DataFrame({"tag": ["<b>", "x"], "y": ["bold", "plain"]}), "y")
    text = model._repr_html_().partition("</iframe>")[2]
    assert "tag = &lt;b&gt;" in text and "<b>" not in text


def test_the_text_of_a_large_tree_is_only_its_top():
    model = id3core.train(noise(), "y", method="cart")
    text = model._repr_html_().partition("</iframe>")[2]
    assert "The top of the tree" in text and len(text.splitlines()) < 70 < model.n_nodes


def test_several_trees_on_one_page_work_apart_and_offline(browser, tennis):
    prices = pd.DataFrame({"size": list("aabb"), "price": [1.5, 2.5, 7.5, 8.5]})
    models = [id3core.train(tennis, "PlayTennis"), id3core.train(prices, "price", target_kind="amount")]
    with browser.new_context(offline=True) as context:
        page = context.new_page()
        page.set_content("".join(model._repr_html_() for model in models))
        first, second = (page.frame_locator("iframe").nth(at).get_by_role("treeitem") for at in (0, 1))
        expect(first).to_have_count(models[0].n_nodes)
        expect(second).to_have_count(models[1].n_nodes)
        first.nth(1).click()
        expect(first.nth(1)).to_have_attribute("aria-selected", "true")
        expect(second.nth(1)).not_to_have_attribute("aria-selected", "true")
