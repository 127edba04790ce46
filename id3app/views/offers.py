"""The search for the best tree, and the trees that it offers."""

from dataclasses import dataclass, replace
from functools import partial

import streamlit as st

from id3app.state.shown import Shown
from id3app.state.visit import Visit
from id3app.views.comparing import (
    HONEST,
    LEAVES_AXIS,
    Choosing,
    Measure,
    choosable,
    curves,
    mark,
    measure_of,
    position_in_use,
    result_of,
    search_start,
    with_answers_of,
)
from id3app.widgets.controls import bound
from id3app.widgets.text import literal
from id3core import Settings
from id3core.data.examples import examples_from
from id3core.evaluate.tuning import Tuning, search_settings
from id3core.explain.settings_text import summary
from id3core.learn.fit import fit
from id3core.progress import Progress, parts_of
from id3core.run.parts import Parts
from id3core.settings.switches import without_idle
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
    positive = settings.positive if len(shown.model.classes) > 2 else None
    start = search_start(shown, max_leaves=kept[LIMIT], positive=positive)
    work = partial(_search, shown.run.parts, shown.run.plan.target, start, measure_of(shown))
    if (found := result_of(visit, shown, "search", start, work, "Find the best tree")) is None:
        return
    tuning, offers = found
    for offer, column in zip(offers, st.columns(len(offers), border=True), strict=True):
        with column:
            _show_offer(visit, offer, with_answers_of(offer.settings, shown), settings)
    _show_all(visit, shown, tuning, with_answers_of(start, shown))


def _search(
    parts: Parts, target: str, start: Settings, measure: Measure, progress: Progress
) -> tuple[Tuning, list[Offer]]:
    steps = parts_of(progress, [12, 2, 2, 5, 1])
    search = partial(search_settings, parts.train, target, start)
    examples = examples_from(parts.train, target, start)

    def offer(title: str, purpose: str, tuning: Tuning, row: int) -> Offer:
        # A large table is searched on a sample, so the tree of all its rows can have more leaves than the candidate.
        fitted = fit(examples, without_idle(start.but(**tuning.changes_of(row))), next(steps))
        figure = f"{tuning.candidates['validation'].iloc[row]:{measure.format}} validation {tuning.measure}"
        return Offer(title, purpose, figure, fitted.n_leaves, fitted.settings)

    tuning = search(next(steps))
    offers = [offer("Most accurate", "For the best answers.", tuning, tuning.most_accurate)]
    if tuning.smallest != tuning.most_accurate:
        offers.append(offer("Small", "About as accurate, and easier to read.", tuning, tuning.smallest))
    if offers[-1].leaves >= offers[0].leaves:
        offers = [replace(offers[0], purpose="No smaller tree is about as good.")]
    if examples.classes:
        ranking = search(next(steps), ranking=True)
        purpose = "For sorting rows by their chance of a class. A skill of 100% is certainty, and 0% is guessing."
        offers.append(offer("Best ranking", purpose, ranking, ranking.most_accurate))
    progress(1.0)
    return tuning, offers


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


def _show_all(visit: Visit, shown: Shown, tuning: Tuning, start: Settings) -> None:
    points, measure = tuning.candidates, measure_of(shown)
    st.caption(
        "The trees that were compared. A larger tree must win by more than luck, so the offers need not be the highest."
    )
    settings = [start.but(**tuning.changes_of(row)) for row in range(len(points))]
    titles = [
        f"{count(point.leaves, 'leaf')}, {point.validation:{measure.format}}: {point.label}"
        for point in points.itertuples()
    ]
    in_use = position_in_use(shown, settings)
    trees = Choosing("search", titles, in_use, lambda row: visit.use(vars(settings[row])))
    drawn = curves(points, "leaves", LEAVES_AXIS, measure, joined=False, in_use=in_use)
    names = {tuning.smallest: "Small", tuning.most_accurate: "Most accurate"}
    choosable(mark(drawn, points, names), shown, trees)
