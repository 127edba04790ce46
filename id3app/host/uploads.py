"""Uploads: received into memory if there is room, taken from Streamlit, and read in a worker process."""

import secrets
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from io import BytesIO
from typing import Any

import starlette.requests
import streamlit as st
from starlette.datastructures import FormData, UploadFile
from starlette.formparsers import MultiPartParser
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.typing import UploadedFile

import id3core
from id3app.host import parsing
from id3app.host.admission import NoRoom, Work, admitted, make_room, room
from id3app.host.isolation import isolated
from id3core.data.read import Reading

# A file with no room is replaced by this mark and the refusal, since the browser shows no text of a failed request.
_REFUSED = secrets.token_bytes(16)


class _Receiver(MultiPartParser):
    spool_max_size = 0  # The web server would spill an upload over 1 MB into a temporary file. Zero means never.
    refusal = b""

    async def parse(self) -> FormData:
        try:
            with admitted(Work("Receiving this file", int(self.headers.get("content-length", 0))), wait=0):
                form = await super().parse()
        except NoRoom as refusal:
            self.refusal = _REFUSED + str(refusal).encode()
            form = await super().parse()
        for upload in form.values():
            if isinstance(upload, UploadFile):
                # Once a buffer has given its value, reading it shares those bytes and does not copy them.
                upload.file = BytesIO(self.refusal or upload.file._file.getvalue())  # type: ignore[attr-defined]
        return form

    def on_part_data(self, data: bytes, start: int, end: int) -> None:
        if not self.refusal:
            super().on_part_data(data, start, end)


def receive_in_memory() -> None:
    starlette.requests.MultiPartParser = _Receiver  # type: ignore[misc]


def take_upload(upload: UploadedFile) -> bytes:
    """The bytes, which Streamlit would otherwise hold until the session ends. Give its upload box a new key."""
    if context := get_script_run_ctx():
        context.uploaded_file_mgr.remove_file(context.session_id, upload.file_id)  # type: ignore[attr-defined]
    return upload.getvalue()


def read_upload(content: bytes, names: bytes | None = None, like: Any = None, **options: Any) -> Reading:
    """`id3core.data.read.read` for a visitor's file. It raises `NoRoom` where the host cannot hold the table."""
    _check_received(content, names)
    file = (content, names, like, options)
    reading = _parsed(parsing.reading_of, *file)
    return replace(reading, _cells=partial(_parsed, parsing.cells_of, *file))


def is_model(content: bytes) -> bool:
    """A saved model and a table of records are both JSON, so a file's name cannot tell them apart."""
    return b'"id3-model"' in content[:1000] + content[-1000:]


def load_model(content: bytes) -> id3core.Model:
    """`id3core.load` for a visitor's file."""
    _check_received(content)
    return _in_worker(partial(parsing.model_of, len(content)), content)


def _check_received(*contents: bytes | None) -> None:
    for content in contents:
        if content and content.startswith(_REFUSED):
            raise NoRoom(content.removeprefix(_REFUSED).decode())


def _parsed(step: Callable[..., Any], content: bytes, *how: Any) -> Any:
    try:
        return _in_worker(partial(step, before := room(), len(content), *how), content)
    except NoRoom:
        make_room()
        if room().free < before.free + parsing.ALWAYS_TRIED:
            raise
    return _in_worker(partial(step, room(), len(content), *how), content)


def _in_worker(call: partial[Any], content: bytes) -> Any:
    # A look at the session's state is where Streamlit stops a run that is outdated, or whose visitor has left.
    return isolated(call, content, meanwhile=lambda: get_script_run_ctx(True) and "any" in st.session_state)
