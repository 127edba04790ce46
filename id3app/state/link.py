"""The page's address, which restores a sample with its seed and settings. Nothing about an upload goes into it."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from id3app.samples import FIRST_SAMPLE, SAMPLES
from id3app.state import planning
from id3app.state.choices import PERCENTS, TARGET_CLASSES, WAYS_TO_TEST, Choices
from id3app.state.sources import Dataset
from id3app.state.visit import Visit, sample_work
from id3core import DataError
from id3core.settings import HELP
from id3core.wording import listed

LONGEST_QUOTE = 40


def parameters(visit: Visit) -> dict[str, str]:
    """What differs from the sample as it comes."""
    if visit.sample is None:
        return {}
    choices, usual = visit.choices, Choices.of_sample(visit.sample)
    settings, by_method = choices.settings, usual.by_hand(method=choices.settings.method).settings
    values: dict[str, tuple[Any, Any]] = {
        "target": (choices.target, None),
        "classes": (choices.target_classes, None),
        "leave_out": (choices.left_out, None),
        "kinds": (choices.source.option("kinds"), None),
        "test": (choices.test, None),
        "percent": (choices.percent, usual.percent),
    }
    values |= {name: (getattr(settings, name), getattr(by_method, name)) for name in HELP}
    values["method"] = (settings.method, usual.settings.method)
    return {"sample": visit.sample} | {name: _written(own) for name, (own, plain) in values.items() if own != plain}


def visit_from(given: Mapping[str, str]) -> Visit:
    """Parts of the address that make no sense are passed over, and named in the visit's notice."""
    sample = given.get("sample", FIRST_SAMPLE)
    visit = Visit(sample_work(sample if sample in SAMPLES else FIRST_SAMPLE))
    refused = [] if sample in SAMPLES else [_quote("sample", sample, f"The samples are {listed(list(SAMPLES))}.")]
    first = ("kinds", "target", "classes", "method")  # since the others depend on them
    for name in [*(name for name in first if name in given), *(name for name in given if name not in first)]:
        try:
            if name != "sample":
                _apply(visit, name, given[name])
        except DataError as error:
            refused.append(_quote(name, given[name], str(error)))
        except (ValueError, TypeError, OverflowError, RecursionError):
            refused.append(_quote(name, given[name], "It is not a value that this part takes."))
    if refused:
        visit.notice = "\n".join(["Some parts of the link were not used.", *refused])
    return visit


def _apply(visit: Visit, name: str, text: str) -> None:
    value = _parsed(text)
    if name in HELP:
        _apply_setting(visit, name, value)
    elif name == "target":
        _check_columns(visit, [text])
        visit.choose(target=text)
    elif name == "leave_out":
        _check_columns(visit, value)
        visit.leave_out(value)
    elif name == "kinds":
        source = visit.source.with_option("kinds", dict(value))
        visit.work.dataset = Dataset(source, source.read())
        visit.choose(source=source)
    elif name in ("classes", "test", "percent"):
        allowed: Any = {"classes": TARGET_CLASSES, "test": list(WAYS_TO_TEST), "percent": PERCENTS}[name]
        chosen = {"target_classes" if name == "classes" else name: allowed[allowed.index(value)]}
        visit.work.choices = replace(visit.choices, **chosen)
    else:
        raise DataError("There is no such setting.")


def _apply_setting(visit: Visit, name: str, value: Any) -> None:
    settings = visit.settings.but(**{name: value})
    columns = [*(settings.features or ()), *settings.exclude, *settings.categorical, *dict(settings.cuts)]
    _check_columns(visit, [*columns, *filter(None, [settings.weights, *(wish.column for wish in settings.wishes)])])
    if name in ("positive", "tie_class") and value is not None and not visit.choices.target_classes:
        classes = planning.dataset_of(visit).table[planning.target_of(visit)].dropna().unique()
        if value not in list(classes):
            raise DataError("The sample has no such class.")
    visit.change(**{name: value})


def _check_columns(visit: Visit, names: Iterable[Any]) -> None:
    if unknown := [name for name in names if name not in planning.dataset_of(visit).kinds]:
        raise DataError(f"The sample has no column {str(unknown[0])[:LONGEST_QUOTE]!r}.")


def _parsed(text: str) -> Any:
    """Words stand in the address as they are, and all else as JSON."""
    try:
        return json.loads(text)
    except ValueError:
        return text


def _written(value: Any) -> str:
    return value if isinstance(value, str) and _parsed(value) == value else json.dumps(value, separators=(",", ":"))


def _quote(name: str, text: str, why: str) -> str:
    part = f"{name}={text}"
    return f"{part[:LONGEST_QUOTE]}{'…' * (len(part) > LONGEST_QUOTE)}: {why[:200]}"
