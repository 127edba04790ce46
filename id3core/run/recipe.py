"""The few lines of Python that reproduce a run."""

from collections.abc import Mapping
from typing import Any

from id3core.run.plan import FileRecord, Files, Plan

LINE_WIDTH = 88


def code_for_run(plan: Plan, files: Files) -> str:
    """The lines look for the files beside them. Give a run's `settled` plan to spare them its search."""
    seconds = [role for role in ("test", "validation") if role in files and (role != "test" or plan.test == "file")]
    lines = ["import id3core", "", _reading("table", files["table"])]
    if seconds:
        lines.append(f'table.attrs["target"] = {plan.target!r}')
    lines += [_reading(role, files[role], "like=table") for role in seconds]
    usual = vars(Plan(plan.target, plan.settings))
    choices = {name: value for name, value in vars(plan).items() if value != usual[name]}
    heading = "On the training rows" if plan.test == "training" else "On the test rows"
    lines += [
        _call("settings = id3core.Settings", [], plan.settings.changed()),
        _call("plan = id3core.Plan", [repr(plan.target), "settings"], choices),
        _call("run = id3core.run_plan", ["plan", "table", *(f"{role}={role}" for role in seconds)], {}),
        "model = run.model",
        "",
        "print(model.to_text())",
        "print(run.verdict)",
        f'print("{heading}:", run.score)',
    ]
    return "\n".join(lines) + "\n"


def _reading(variable: str, file: FileRecord, *like: str) -> str:
    given = {name: value for name, value in {"names": file.names, **file.options}.items() if value is not None}
    if "kinds" in given:
        given["kinds"] = dict(given["kinds"])
    return _call(f"{variable} = id3core.read_table", [repr(file.name), *like], given)


def _call(start: str, arguments: list[str], keywords: Mapping[str, Any]) -> str:
    arguments = [*arguments, *(f"{name}={value!r}" for name, value in keywords.items())]
    line = f"{start}({', '.join(arguments)})"
    return line if len(line) <= LINE_WIDTH else "".join([f"{start}(\n", *(f"    {item},\n" for item in arguments), ")"])
