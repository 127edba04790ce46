"""A saved model, by itself or with the table that brings its whole run back."""

from dataclasses import replace

from id3app.host.uploads import load_model
from id3app.state.choices import PERCENTS, Choices, changed_fields
from id3app.state.sources import Dataset, File, Source, names_from_model, naming
from id3app.state.visit import Visit
from id3app.state.workspace import Workspace
from id3core import DataError, Model
from id3core.evaluate.ranking import cutoff_from_costs
from id3core.run.running import plan_of

PICKLE_SUFFIXES = (".pkl", ".pickle", ".joblib")


def open_model(visit: Visit, source: Source) -> None:
    with naming(source):
        model = load_model(source.file.content)
    table = plan_of(model)[1].get("table")
    # Any table with the same columns would do, but someone who opens a model wants that tree and no other.
    is_open = bool(model.fitted.origin) or (table is not None and table.name == visit.source.file.name)
    if is_open and visit.work.dataset and not visit.sample and (work := _work_of(model, visit.source.file)):
        visit.resume(work)
    else:
        visit.begin(Workspace(_choices_of(model, source), saved=model))


def refuse_pickle(file: File) -> None:
    """Loading one would run any code that it holds."""
    if file.name.lower().endswith(PICKLE_SUFFIXES):
        raise DataError(
            f"{file.name} is a pickle, which is never opened here. For a tree from scikit-learn, call "
            'id3core.from_sklearn(estimator, X, y).save("model.json"), and upload that file.'
        )


def add_table(visit: Visit, file: File) -> bool:
    """False unless a model is open by itself, and this file has the columns for it."""
    saved = visit.work.saved
    work = _work_of(saved, file) if saved and visit.work.dataset is None else None
    if work:
        visit.resume(work)
    return work is not None


def _work_of(model: Model, file: File) -> Workspace | None:
    files = plan_of(model)[1]
    source = Source(file)
    if table := files.get("table"):
        names = names_from_model(table.names, model) if table.names else None
        source = Source(file, names).with_options(table.options)
    try:
        dataset = Dataset.read(source)
    except DataError:
        return None
    if not {model.target, *(column.name for column in model.fitted.columns)} <= dataset.kinds.keys():
        return None
    awaited = {f"{role}_source": second for role, second in files.items() if role != "table"}
    return Workspace(_choices_of(model, source), dataset, saved=model, awaited=awaited)


def _choices_of(model: Model, source: Source) -> Choices:
    plan, settings = plan_of(model)[0], model.settings
    if plan.costs and settings.cutoff == cutoff_from_costs(model.fitted, *plan.costs):
        settings = settings.but(cutoff=None)  # the costs go on setting it
    if model.fitted.origin:  # no rows can be held out of a tree that has seen them
        plan = plan.but(test="training")
    percent = min(max(round(plan.test_share * 100), PERCENTS[0]), PERCENTS[-1])
    fields = changed_fields(replace(plan, test_share=percent / 100))
    return Choices(source, plan.target, model.fitted.target_kind, plan=fields).with_settings(settings)
