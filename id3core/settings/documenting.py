"""Showing the settings in `help` and `inspect.signature`, for whatever takes them as keywords."""

import inspect
import textwrap
from collections.abc import Callable, Collection
from dataclasses import fields
from math import inf
from typing import Any, TypeVar

from id3core.settings import CHOICES, HELP, METHODS, RANGES, Settings

Function = TypeVar("Function", bound=Callable[..., Any])
WIDTH = 88


def takes_settings(function: Function) -> Function:
    """Shows each setting in place of the function's `**keywords`, and explains them at the end of its docstring."""
    signature = inspect.signature(function)
    own = [parameter for parameter in signature.parameters.values() if parameter.kind is not parameter.VAR_KEYWORD]
    added = [
        inspect.Parameter(setting.name, inspect.Parameter.KEYWORD_ONLY, default=setting.default)
        for setting in fields(Settings)
        if setting.name not in signature.parameters
    ]
    function.__signature__ = signature.replace(parameters=[*own, *added])  # type: ignore[attr-defined]
    function.__doc__ = with_settings(function.__doc__)
    return function


def with_settings(docstring: str | None, without: Collection[str] = ()) -> str:
    entries = [
        f"{name} : default {getattr(Settings, name)!r}\n"
        + textwrap.fill(explanation(name), WIDTH, initial_indent="    ", subsequent_indent="    ")
        for name in HELP
        if name not in without
    ]
    return "\n".join([inspect.cleandoc(docstring or ""), "", "Other Parameters", "----------------", *entries])


def explanation(name: str) -> str:
    """A setting's help, the values that it takes, and those that the methods give it."""
    sentences = [HELP[name]]
    if name in CHOICES and not isinstance(CHOICES[name][0], bool):
        sentences.append(f"One of {', '.join(map(repr, CHOICES[name]))}.")
    if name in RANGES and RANGES[name][2] != inf:
        sentences.append("From {1:,} to {2:,}.".format(*RANGES[name]))
    if presets := [f"{preset[name]!r} under {method}" for method, preset in METHODS.items() if name in preset]:
        sentences.append(f"Unless given, it is {', '.join(presets)}.")
    return " ".join(sentences)
