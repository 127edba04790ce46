"""The page's address, which restores a sample with its seed and settings. Nothing about an upload goes into it."""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import fields, replace
from typing import Any

from id3app.runs import TEST_METHODS, Plan, Testing
from id3app.samples import FIRST_SAMPLE, SAMPLES
from id3app.sources import Source, sample_file
from id3app.visit import Visit
from id3core import Settings

SETTING_NAMES = [field.name for field in fields(Settings) if field.name != "features"]


def parameters(visit: Visit, plan: Plan) -> dict[str, str]:
    if visit.sample is None:
        return {}
    sample = SAMPLES[visit.sample]
    settings, testing = Settings(**sample.settings), Testing(**sample.testing)
    values: dict[str, tuple[Any, Any]] = {
        "target": (visit.target if visit.target == plan.target else None, None),
        "classes": (visit.target_classes, None),
        "leave_out": (visit.left_out, None),
        "kinds": (plan.source.option("kinds"), None),
        "test": (plan.testing.method, testing.method),
        "percent": (plan.testing.percent, testing.percent),
    } | {name: (getattr(plan.settings, name), getattr(settings, name)) for name in SETTING_NAMES}
    return {"sample": visit.sample} | {
        name: own if isinstance(own, str) else json.dumps(own, separators=(",", ":"))
        for name, (own, usual) in values.items()
        if own != usual
    }


def visit_from(given: Mapping[str, str]) -> Visit:
    """A part of the address that makes no sense is passed over."""
    sample = given.get("sample", "")
    sample = sample if sample in SAMPLES else FIRST_SAMPLE
    visit = Visit(Source(sample_file(sample)))
    visit.open_sample(sample)
    for name, text in given.items():
        with suppress(ValueError, TypeError):
            _apply(visit, name, text)
    return visit


def _apply(visit: Visit, name: str, text: str) -> None:
    if name in SETTING_NAMES:
        visit.change(
            **{name: text if text[:1].islower() and text not in ("true", "false", "null") else json.loads(text)}
        )
    elif name == "target":
        visit.target = text
    elif name == "classes" and 2 <= int(text) <= 10:
        visit.target_classes = int(text)
    elif name == "leave_out":
        visit.left_out = tuple(map(str, json.loads(text)))
    elif name == "kinds":
        kinds = tuple((str(column), str(kind)) for column, kind in json.loads(text))
        visit.source = visit.source.with_option("kinds", kinds)
    elif name == "test" and text in TEST_METHODS:
        visit.testing = replace(visit.testing, method=text)
    elif name == "percent" and 5 <= int(text) <= 50:
        visit.testing = replace(visit.testing, percent=int(text))
