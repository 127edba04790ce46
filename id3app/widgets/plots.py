"""The picture of a split and the map of two columns, as Streamlit components."""

import json
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files
from typing import Any, Literal

import streamlit as st

from id3core.draw.explorer import asset
from id3core.draw.faces import Record

Kind = Literal["split", "map"]


@dataclass(frozen=True)
class Drawing:
    """A plot's data, which is written as JSON once however often it is shown."""

    record: Record
    about: str  # what it shows, such as a tree and a node

    @cached_property
    def json(self) -> str:
        return json.dumps(self.record, separators=(",", ":"))

    @cached_property
    def id(self) -> int:
        return zlib.crc32(ascii(self.about + self.json).encode())


def show_plot(
    kind: Kind, drawing: Drawing, key: str, on_message: Callable[[Record], None] | None = None, **more: Any
) -> None:
    """`on_message` hears of what the visitor did, unless that was to an earlier drawing. It must not hold a table."""
    drawing_id = drawing.id

    def receive() -> None:
        message = st.session_state[key].get("message")
        if on_message and isinstance(message, dict) and message.get("id") == drawing_id:
            on_message(message)

    mount = st.components.v2.component(f"{kind}_plot", js=_script(kind), css=_own("plot.css"))
    mount(key=key, data={"id": drawing_id, "plot": drawing.json} | more, on_message_change=receive)


def _script(kind: Kind) -> str:
    return "\n".join([asset("dom.js"), _own("plot.js"), _own(f"{kind}_plot.js")])


@cache
def _own(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")
