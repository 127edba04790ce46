"""Bringing an older model file's content up to the next version."""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from id3core.data import written
from id3core.data.schema import Field
from id3core.data.target_bins import numbered_names

Content = dict[str, Any]


def from_version_1(content: Content) -> Content:
    """Version 1 has markers and an order of dates for the whole table, and every node counts every class."""
    source, tree = content["source"], dict(content["tree"])
    options = {name: source[name] for name in ("missing", "day_first") if source[name] is not None}
    fields = {name: {"name": name, "markers": options.get("missing", [])} for name in source["layout"]}
    for name, reason in source["left_out"]:
        fields[name]["left_out"] = reason
    for column in content["columns"]:
        # It recorded no units and dropped them all, so 12% was 12.
        rules = {"number": {"unit": None}, "date": {"day_first": source["day_first"]}}
        fields[column["name"]] |= {"kind": column["kind"]} | rules.get(column["kind"], {})
    fields[source["target"]] |= _binned(content["classes"])

    counts = np.array(tree["counts"])
    nodes, classes = counts.nonzero()
    tree |= {
        "n_classes": np.count_nonzero(counts, axis=1).tolist(),
        "classes": classes.tolist(),
        "counts": counts[nodes, classes].tolist(),
    }
    schema = {
        "target": source["target"],
        "features": [column["name"] for column in content["columns"]],
        "options": [[name, value] for name, value in options.items()],
        "fields": list(fields.values()),
    }
    return content | {"schema": schema, "run": None, "tree": tree}


def _binned(classes: list[Any]) -> Content:
    """A binned target's cuts stand only in the names of its classes."""
    ends = [found[1] for name in classes if (found := re.fullmatch(r"\d+: .* to (.+)", str(name)))]
    for kind, parse in (("number", written.number), ("date", written.date)):
        cuts: Any = [parse(end) for end in ends]
        with suppress(TypeError):
            if cuts and numbered_names(Field("", kind, cuts=tuple(map(float, cuts)))) == classes:  # type: ignore[arg-type]
                return {"kind": kind, "cuts": cuts, "unit": None}
    return {}


def from_version_2(content: Content) -> Content:
    """Version 2 has only trees of classes that were grown here."""
    tree = content["tree"] | {"given_answers": None}
    is_ranking = bool(content["settings"].get("shrinkage"))  # the verdict took shrinkage as the sign of a ranking
    settings = content["settings"] | {"grown_for": "ranking" if is_ranking else "accuracy"}
    if settings.get("weights") is not None:  # even those with fractions counted as that many rows
        settings["weight_kind"] = "counts"
    fields = [_without(field, "largest", "is_float32") for field in content["schema"]["fields"]]
    schema = content["schema"] | {"fields": fields}
    return content | {"origin": "", "schema": schema, "tree": tree, "settings": settings}


def _without(part: Content, *names: str) -> Content:
    return {key: value for key, value in part.items() if key not in names}


MIGRATIONS: dict[int, Callable[[Content], Content]] = {1: from_version_1, 2: from_version_2}
