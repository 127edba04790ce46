"""Writes id3core/settings/keywords.py from the fields of Settings. Run it after changing one."""

import textwrap
from pathlib import Path

from id3core import settings
from id3core.settings.documenting import explanation

PATH = Path(settings.__file__).with_name("keywords.py")
TOP = '''"""The settings for an editor, which reads source and runs none of it. Written by tests/write_keywords.py."""

from collections.abc import Iterable, Mapping
from typing import Any, Literal, TypedDict


class Keywords(TypedDict, total=False):
    """All but `seed`, which functions also take by position."""

'''
# What a caller may pass, where that is more than what Settings stores.
ACCEPTED = {
    "features": "Iterable[Any] | None",
    "exclude": "Iterable[Any]",
    "categorical": "Iterable[Any]",
    "weights": "str | None",
    "class_weight": 'Literal["balanced"] | Mapping[Any, float] | None',
    "cuts": "Mapping[Any, Iterable[float | str]]",
    "edits": "Iterable[tuple[Any, ...]]",
}


def type_of(name):
    if name in settings.RANGES:
        return settings.RANGES[name][0].__name__ + " | None" * (name in settings.MAY_BE_NONE)
    if name not in settings.CHOICES:
        return ACCEPTED.get(name, "Any")
    choices = settings.CHOICES[name]
    return "bool" if isinstance(choices[0], bool) else f"Literal{list(choices)}".replace("'", '"')


def declaration(name):
    """A long list of choices gets a line for each, as the formatter would give it."""
    line = f"{name}: {type_of(name)}"
    if len(line) <= 116:
        return [line]
    return [f"{name}: Literal[", *(f'    "{choice}",' for choice in settings.CHOICES[name]), "]"]


def source():
    lines = []
    for name in settings.HELP:
        if name != "seed":
            text = f'"""{explanation(name)} Default: {getattr(settings.Settings, name)!r}."""'
            lines += [*declaration(name), *textwrap.wrap(text, 116)]
    return TOP + "".join(f"    {line}\n" for line in lines)


if __name__ == "__main__":
    PATH.write_text(source(), encoding="utf-8")
