"""What to type next, after `id3 train`."""

import re
import shlex

from id3core.data.advice import likely_codes, remarks
from id3core.data.splitting.structure import ROW_ORDER
from id3core.evaluate.notes import notes_on_idle
from id3core.run.plan import FIRST
from id3core.run.running import Run
from id3core.settings import AUTO, HELP

SETTING = re.compile(rf"\b(?P<name>{'|'.join(HELP)})\b(=True|(?P<takes_value>=))?")


def idle_flags(run: Run) -> list[str]:
    """The library's notes on settings that have no effect, with each setting written as its flag."""
    notes = notes_on_idle(run.plan.settings.changed(), run.model.settings, run.model.fitted.target_kind)
    return [SETTING.sub(_as_flag, note).replace("'", "") for note in notes]


def _as_flag(setting: re.Match[str]) -> str:
    return "--" + setting["name"].replace("_", "-") + (" " if setting["takes_value"] else "")


def column_advice(run: Run) -> list[str]:
    """About the columns that the tree could use, and that neither the user nor the verdict has spoken of."""
    model = run.model
    spoken_of = {*model.settings.categorical, *run.plan.known, *(doubt.column for doubt in run.verdict.doubts)}
    names = [column.name for column in model.fitted.columns if column.name not in spoken_of]
    rows = run.parts.train[list(dict.fromkeys([*names, *run.parts.structure.group, model.target]))]
    codes = likely_codes(rows, model.target)
    return [
        f"{name!r}: {remark}" + f" The flag is --categorical {shlex.quote(str(name))}." * (name in codes)
        for name, remark in remarks(rows, model.target).items()
        if name in names
    ]


def weights_advice(run: Run) -> list[str]:
    """Whole numbers are taken as counts, though a survey's weights can be whole too."""
    settings = run.model.settings
    if settings.weights is None or settings.weight_kind != AUTO:
        return []
    return ["If they only say how much each row matters, as a survey's weights do, add --weight-kind relative."]


def verdict_advice(run: Run) -> list[str]:
    """The flags that settle each doubt about a column, or that search for a better tree."""
    if columns := [shlex.quote(doubt.column) for doubt in run.verdict.doubts if doubt.column]:
        return [f"If it is known by then, add --known {name}. If not, add --exclude {name}." for name in columns]
    better = run.verdict.better
    if better is None:
        return []
    flag = "--tune" if better == "accuracy" else f"--tune {better}"
    if run.plan.tune in (None, FIRST):
        return [f"A better tree is likely with {flag}."]
    return [f"A better tree is likely with {flag} and no --method, which searches the other ways to grow too."]


def question(run: Run) -> str:
    """Asked while the way of testing rests on what was found, and not on what the user said."""
    structure = run.parts.structure
    has_open_doubt = run.verdict.kind == "doubtful" and any(doubt.column is None for doubt in run.verdict.doubts)
    if structure.is_given or structure.counts or not (run.finding or has_open_doubt):
        return ""
    group = shlex.quote(",".join(structure.group)) if structure.group else "COLUMN"
    order = shlex.quote(structure.order or ROW_ORDER) if structure.order or structure.is_undated_series else "COLUMN"
    return (
        f"Will the new rows be other people (--group {group}), later dates (--order {order}), "
        "or more of the same (--random-split)?"
    )
