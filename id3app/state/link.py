"""The page's address, which restores a sample with its seed and settings. Nothing about an upload goes into it."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

from id3app.samples import FIRST_SAMPLE, SAMPLES
from id3app.state import planning
from id3app.state.choices import LONGEST_WORDS, NAMING_COLUMNS, Choices
from id3app.state.sources import Dataset
from id3app.state.visit import Visit, sample_work
from id3core import DataError, Settings
from id3core.data.splitting.structure import ROW_ORDER
from id3core.run.plan import RECORDED, FileRecord
from id3core.settings import AUTO, HELP, checks
from id3core.wording import listed

LONGEST_QUOTE = 40
UNSHARED_VALIDATION = "which this link was made with and cannot hold"  # stands where a file's name would


def parameters(visit: Visit) -> dict[str, str]:
    """What differs from the sample as it comes."""
    if visit.sample is None:
        return {}
    choices, usual = visit.choices, Choices.of_sample(visit.sample).for_kind(visit.choices.kind)
    target = None if choices.target == usual.target else choices.target
    parts = {"target": target, "leave_out": choices.left_out, "kinds": choices.source.option("kinds")}
    parts |= {"title": choices.title or None, "questions": choices.questions or None}
    parts = {name: value for name, value in parts.items() if value is not None}
    parts |= dict(_plan_part(name, value) for name, value in choices.plan.items())
    parts |= _changed_settings(choices.settings, usual)
    if choices.settings.needs_validation and (choices.validation_source or "validation_source" in visit.work.awaited):
        parts["validation"] = "file"
    return {"sample": visit.sample} | {name: _written(value) for name, value in parts.items()}


def _plan_part(name: str, value: Any) -> tuple[str, Any]:
    if name == "test_share":
        return "percent", round(100 * value)
    return "classes" if name == "target_classes" else name, value


def _changed_settings(settings: Settings, usual: Choices) -> dict[str, Any]:
    by_method = vars(usual.by_hand(method=settings.method).settings) | {"method": usual.settings.method}
    return {name: getattr(settings, name) for name in HELP if getattr(settings, name) != by_method[name]}


def visit_from(given: Mapping[str, str]) -> Visit:
    """Parts of the address that make no sense are passed over, and named in the visit's notice."""
    sample = given.get("sample", FIRST_SAMPLE)
    visit = Visit(sample_work(sample if sample in SAMPLES else FIRST_SAMPLE))
    refused = [] if sample in SAMPLES else [_quote("sample", sample, f"The samples are {listed(list(SAMPLES))}.")]
    first = ("kinds", "target", "classes", "target_kind", "method")  # since the others depend on them
    for name in sorted(given, key=lambda name: first.index(name) if name in first else len(first)):
        try:
            if name != "sample":
                planning.follow_target(visit)
                _apply(visit, name, given[name])
        except DataError as error:
            refused.append(_quote(name, given[name], str(error)))
        except (ValueError, TypeError, OverflowError, RecursionError):
            refused.append(_quote(name, given[name], "It is not a value that this part takes."))
    planning.follow_target(visit)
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
        visit.work.dataset = Dataset.read(source)
        visit.choose(source=source)
    elif name == "title":
        visit.choose(title=_checked_words(value))
    elif name == "questions":
        questions = {column: _checked_words(words) for column, words in dict(value).items()}
        _check_columns(visit, questions)
        visit.choose(questions=questions)
    elif name == "percent":
        visit.set_plan(test_share=value / 100)
    elif name == "classes":
        visit.set_plan(target_classes=value)
    elif name in RECORDED:
        if name in NAMING_COLUMNS:
            _check_columns(visit, set(checks.names(value or ())) - {AUTO, ROW_ORDER})
        visit.set_plan(**{name: value})
    elif name == "validation":
        visit.work.awaited["validation_source"] = FileRecord(UNSHARED_VALIDATION)
    else:
        raise DataError("There is no such setting.")


def _apply_setting(visit: Visit, name: str, value: Any) -> None:
    settings, target = visit.settings.but(**{name: value}), planning.target_of(visit)
    columns = [*(settings.features or ()), *settings.exclude, *settings.categorical, *dict(settings.cuts)]
    columns += [wish.column for wish in settings.wishes if wish.column]
    if settings.weights:
        columns.append(settings.weights)
    _check_columns(visit, columns)
    if name == "target_kind" and value == "amount" and planning.dataset_of(visit).kinds[target] == "category":
        raise DataError(f"{target} holds no amounts.")
    if name in ("positive", "tie_class") and value is not None and not visit.choices.plan.get("target_classes"):
        classes = planning.dataset_of(visit).table[target].dropna().unique()
        if value not in list(classes):
            raise DataError("The sample has no such class.")
    visit.change(**{name: value})


def _check_columns(visit: Visit, names: Iterable[Any]) -> None:
    if unknown := [name for name in names if name not in planning.dataset_of(visit).kinds]:
        raise DataError(f"The sample has no column {str(unknown[0])[:LONGEST_QUOTE]!r}.")


def _checked_words(value: Any) -> str:
    if not isinstance(value, str) or len(value) > LONGEST_WORDS:
        raise DataError(f"It takes a text of up to {LONGEST_WORDS} characters.")
    return value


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
