"""The few lines of Python that reproduce a run."""

from collections.abc import Mapping
from typing import Any

from id3core.errors import DataError
from id3core.settings import Settings

WAYS_TO_TEST = ("holdout", "balanced", "file", "training")
LINE_WIDTH = 88


def code_for_run(
    file_name: str,
    read_options: Mapping[str, Any],
    target: str,
    settings: Settings,
    testing: str = "holdout",
    *,
    test_share: float = 0.25,
    seed: int | None = None,
    test_file: str | None = None,
    test_options: Mapping[str, Any] | None = None,
    names: str | None = None,
    test_names: str | None = None,
    target_classes: int | None = None,
) -> str:
    """`testing` is one of `WAYS_TO_TEST`. `seed` is the split's, and is the settings' own unless given."""
    if testing not in WAYS_TO_TEST or (testing == "file" and test_file is None):
        raise DataError(f"testing must be one of {', '.join(WAYS_TO_TEST)}, and a test file needs its name.")
    seed = settings.seed if seed is None else seed
    lines = ["import id3core"]
    if target_classes:
        lines.append("from id3core.data.target_bins import bin_target")
    lines += ["", _call("table = id3core.read_table", [repr(file_name)], _reading(names, read_options))]
    if testing == "file":
        options = _reading(test_names, test_options or {})
        lines.append(f'table.attrs["target"] = {target!r}')
        lines.append(_call("test = id3core.read_table", [repr(test_file), "like=table"], options))
        if target_classes:
            lines.append(f"test = bin_target(test, {target!r}, {target_classes}, like=table)")
    if target_classes:
        lines.append(f"table = bin_target(table, {target!r}, {target_classes})")
    if testing == "holdout":
        lines.append(
            _call("split = id3core.holdout", ["table", repr(target)], {"test_share": test_share, "seed": seed})
        )
    if testing == "balanced":
        lines.append(_call("split = id3core.balanced_split", ["table", repr(target)], {"seed": seed}))
    train, test = {"file": ("table", "test"), "training": ("table", "table")}.get(
        testing, ("split.train", "split.test")
    )
    heading = "Accuracy on the training rows" if testing == "training" else "Test accuracy"
    lines += [
        _call("model = id3core.train", [train], {"target": target} | settings.changed()),
        "",
        "print(model.to_text())",
        f'print(f"{heading}: {{model.accuracy({test}):.1%}}")',
    ]
    return "\n".join(lines) + "\n"


def _reading(names: str | None, options: Mapping[str, Any]) -> dict[str, Any]:
    given = {name: value for name, value in {"names": names, **options}.items() if value is not None}
    return given | ({"kinds": dict(given["kinds"])} if "kinds" in given else {})


def _call(start: str, arguments: list[str], keywords: Mapping[str, Any]) -> str:
    arguments = [*arguments, *(f"{name}={value!r}" for name, value in keywords.items())]
    line = f"{start}({', '.join(arguments)})"
    return line if len(line) <= LINE_WIDTH else "".join([f"{start}(\n", *(f"    {item},\n" for item in arguments), ")"])
