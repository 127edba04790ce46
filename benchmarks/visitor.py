"""A visitor who speaks Streamlit's own protocol, since thirty browsers would measure only this machine."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any
from uuid import uuid4

import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import connect


class Visitor:
    def __init__(self, url: str, socket: Any, query: str) -> None:
        self.url, self.socket, self.query, self.session = url, socket, query, ""
        self.widgets: dict[str, str] = {}  # the id of each widget on the page, by its key
        self.states: dict[str, WidgetState] = {}
        self.elements: list[Any] = []

    def shown(self, kind: str) -> list[Any]:
        return [getattr(element, kind) for element in self.elements if element.WhichOneof("type") == kind]

    @property
    def errors(self) -> list[str]:
        alerts = [alert.body for alert in self.shown("alert") if alert.format == alert.ERROR]
        return alerts + ["an uncaught exception" for _ in self.shown("exception")]

    @property
    def buttons(self) -> dict[str, str]:
        """The id of each, by its label."""
        return {button.label: button.id for button in self.shown("button")}

    async def press(self, label: str) -> None:
        self.states[label] = WidgetState(id=self.buttons[label], trigger_value=True)
        await self.answer()

    def set(self, key: str, **value: Any) -> None:
        """A widget that is not on the page is left alone."""
        if key in self.widgets:
            self.states[key] = WidgetState(id=self.widgets[key], **value)

    async def answer(self) -> None:
        """Send what was set, and wait for the whole page."""
        request = BackMsg()
        request.rerun_script.query_string = self.query
        request.rerun_script.widget_states.widgets.extend(self.states.values())
        self.states = {key: state for key, state in self.states.items() if key == "view"}
        await self.socket.send(request.SerializeToString())
        while True:
            message = ForwardMsg.FromString(await self.socket.recv())
            match message.WhichOneof("type"):
                case "new_session":
                    self.session, self.widgets, self.elements = message.new_session.initialize.session_id, {}, []
                case "delta":
                    self._note(message.delta)
                case "script_finished" if message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN:
                    return

    def _note(self, delta: Any) -> None:
        self.elements.append(element := delta.new_element)
        widget = getattr(element, kind) if (kind := element.WhichOneof("type")) else delta.add_block.tab_container
        if widget_id := getattr(widget, "id", ""):
            self.widgets[widget_id.split("-", 2)[-1]] = widget_id

    async def upload(self, name: str, content: bytes) -> None:
        file = {"file_id": uuid4().hex, "name": name, "size": len(content)}
        await asyncio.to_thread(self._put, f"_stcore/upload_file/{self.session}/{file['file_id']}", name, content)
        key = next(key for key in self.widgets if key.startswith("Upload a table"))
        self.set(key, file_uploader_state_value={"uploaded_file_info": [file]})
        await self.answer()

    def _put(self, path: str, name: str, content: bytes) -> None:
        with requests.Session() as web:
            web.trust_env = False  # no proxy
            token = {"X-Xsrftoken": str(web.get(f"{self.url}_stcore/health").cookies["_streamlit_xsrf"])}
            web.put(self.url + path, files={"file": (name, content)}, headers=token, timeout=60).raise_for_status()


@asynccontextmanager
async def arriving(url: str, query: str = "") -> AsyncIterator[Visitor]:
    async with connect(url.replace("http", "ws") + "_stcore/stream", max_size=None, proxy=None) as socket:
        yield Visitor(url, socket, query)
