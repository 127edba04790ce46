"""The search for the best tree, and the three that it offers."""

from dataclasses import dataclass
from functools import partial

import pandas as pd
import streamlit as st

from id3app.state.shown import Shown
from id3app.state.visit import Visit
from id3app.views.comparing import HONEST, accuracy_curves, choosable, marked, result_of, search_start, with_answers_of
from id3app.widgets.controls import bound
from id3app.widgets.text import literal
from id3core import Settings
from id3core.data.examples import examples_from
from id3core.evaluate.notes import percent
from id3core.evaluate.tuning import Tuning, search_settings
from id3core.explain.settings_text import summary
from id3core.learn.fit import fit
from id3core.progress import Progress, parts_of
from id3core.run.parts import Parts
from id3core.wording import count

LIMIT = "most leaves to search for"


@dataclass(frozen=True)
class Offer:
    title: str
    purpose: str
    figure: str
    leaves: int
    settings: Settings


def show(visit: Visit, shown: Shown) -> None:
    assert shown.run is not None
    st.caption(f"Tries many ways to grow and prune, beyond the method in the sidebar. {HONEST}")
    kept, settings = visit.work.kept, shown.model.settings
    bound(
        st.number_input,
        "Most leaves",
        visit.key(LIMIT),
        kept.setdefault(LIMIT, visit.choices.own.get("max_leaves")),
        partial(kept.__setitem__, LIMIT),
        min_value=1,
        value=None,
        placeholder="Any number",
        help="For a tree that must fit a page or a slide. About 8 leaves fit a slide.",
        width=200,
    )
    # Two classes are ranked alike, whichever is of interest.
    start = search_start(
        settings, max_leaves=kept[LIMIT], positive=settings.positive if len(shown.model.classes) > 2 else None
    )
    work = partial(_search, shown.run.parts, shown.run.plan.target, start)
    if (found := result_of(visit, shown, "search", start, work, "Find the best tree")) is None:
        return
    tuning, offers = found
    for offer, column in zip(offers, st.columns(len(offers), border=True), strict=True):
        with column:
            _show_offer(visit, offer, with_answers_of(offer.settings, shown), settings)
    _show_all(visit, tuning, with_answers_of(start, shown), shown.model.fitted.fingerprint)


def _search(parts: Parts, target: str, start: Settings, progress: Progress) -> tuple[Tuning, list[Offer]]:
    steps = parts_of(progress, [12, 6, 1, 1, 1])
    search = partial(search_settings, parts.train, target, start)
    accuracy, ranking = search(next(steps)), search(next(steps), ranking=True)
    examples = examples_from(parts.train, target, start)

    def offer(title: str, purpose: str, tuning: Tuning, row: int) -> Offer:
        point = tuning.candidates.iloc[row]
        settings = start.but(**tuning.changes_of(row))
        leaves = fit(examples, settings, next(steps)).n_leaves
        figure = percent(point["validation"])
        return Offer(title, purpose, f"{figure} validation {tuning.measure}", leaves, settings)

    only_one = accuracy.smallest == accuracy.most_accurate
    purpose = "No smaller tree is about as good." if only_one else "For the most right answers."
    offers = [offer("Most accurate", purpose, accuracy, accuracy.most_accurate)]
    if not only_one:
        offers.append(offer("Small", "About as accurate, and easier to read.", accuracy, accuracy.smallest))
    purpose = "For sorting rows by their chance of a class. A skill of 100% is certainty, and 0% is guessing."
    return accuracy, [*offers, offer("Best ranking", purpose, ranking, ranking.most_accurate)]


def _show_offer(visit: Visit, offer: Offer, settings: Settings, on_screen: Settings) -> None:
    st.subheader(offer.title, anchor=False)
    st.markdown(f"**{offer.figure}, {count(offer.leaves, 'leaf')}**  \n{offer.purpose}")
    st.caption(literal(f"{summary(offer.settings.but(features=None, exclude=(), positive=None))}."))
    st.space("stretch")
    in_use = settings == on_screen
    st.button(
        "In use" if in_use else "Use this tree",
        key=offer.title,
        on_click=visit.use,
        args=(vars(settings),),
        disabled=in_use,
    )


def _show_all(visit: Visit, tuning: Tuning, start: Settings, fingerprint: str) -> None:
    points: pd.DataFrame = tuning.candidates
    st.caption(
        "The trees that were compared for accuracy. Click one to use it. "
        "A lone high point is mostly luck, so the offers need not be the highest."
    )
    names = {tuning.smallest: "Small", tuning.most_accurate: "Most accurate"}
    choosable(
        marked(accuracy_curves(points, "leaves", "Leaves", joined=False), points, names),
        f"search {fingerprint}",
        lambda row: visit.use(vars(start.but(**tuning.changes_of(row)))),
    )
