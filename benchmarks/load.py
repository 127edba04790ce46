"""Thirty visitors on a local server, each changing settings every few seconds, alone and then beside a heavy job.

They speak Streamlit's own protocol, since thirty browsers would measure this machine and not the server.
"""

import asyncio
import random
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.Common_pb2 import DoubleArray
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import connect

from benchmarks.common import noisy_table
from id3app.samples import SAMPLES
from tests.dashboard import Dashboard, chromium, serving

VISITORS, SECONDS = 30, 60
VIEWS = ["Tree"] * 5 + ["Overview", "Results", "Improve", "Rules"]


@dataclass
class Tally:
    waits: list[float] = field(default_factory=list)
    errors: int = 0
    memory: int = 0


async def rerun(socket: Any, query: str, states: dict[str, WidgetState], ids: dict[str, str], tally: Tally) -> None:
    request = BackMsg()
    request.rerun_script.query_string = query
    request.rerun_script.widget_states.widgets.extend(states.values())
    await socket.send(request.SerializeToString())
    while (message := ForwardMsg.FromString(await socket.recv())).WhichOneof("type") != "script_finished":
        element = message.delta.new_element
        kind = element.WhichOneof("type")
        tally.errors += kind == "exception" or (kind == "alert" and element.alert.format == element.alert.ERROR)
        tabs = message.delta.add_block.tab_container
        if widget_id := getattr(getattr(element, kind) if kind else tabs, "id", ""):
            ids[widget_id.split("-", 2)[-1]] = widget_id


async def visit(url: str, number: int, tally: Tally) -> None:
    chance, query = random.Random(number), f"sample={list(SAMPLES)[number % len(SAMPLES)]}"
    states: dict[str, WidgetState] = {}
    ids: dict[str, str] = {}
    await asyncio.sleep(chance.uniform(0, 5))
    async with connect(url.replace("http", "ws") + "_stcore/stream", max_size=None, proxy=None) as socket:
        leaving = time.monotonic() + SECONDS
        while time.monotonic() < leaving:
            start = time.perf_counter()
            await rerun(socket, query, states, ids, tally)
            tally.waits.append(time.perf_counter() - start)
            await asyncio.sleep(chance.uniform(2, 5))
            states["bins"] = WidgetState(id=ids["bins"], double_array_value=DoubleArray(data=[chance.randint(2, 12)]))
            states["view"] = WidgetState(id=ids["view"], string_value=chance.choice(VIEWS))
            for switch in ("pre_prune", "post_prune"):
                states[switch] = WidgetState(id=ids[switch], bool_value=chance.random() < 0.5)


async def crowd(url: str, server: psutil.Process) -> Tally:
    tally = Tally()
    everyone = asyncio.gather(*(visit(url, number, tally) for number in range(VISITORS)))
    while not everyone.done():
        tally.memory = max(tally.memory, server.memory_info().rss)
        await asyncio.sleep(0.2)
    await everyone
    return tally


def heavy_job(url: str, content: bytes) -> None:
    with chromium() as browser:
        app = Dashboard(browser.new_page(viewport={"width": 1440, "height": 1100}), url).open()
        app.page.set_default_timeout(300_000)
        app.upload("Upload a table", ("large.csv", content))
        app.download("PNG")
        app.tab("Rules")
        app.tab("Improve")
        app.click("Find the best tree")
        app.page.get_by_test_id("stButton").filter(has_text="Find the best tree").locator("button").click()
        app.settle()


def report(name: str, tally: Tally) -> None:
    half, most, worst = np.percentile(tally.waits, [50, 95, 100])
    print(
        f"{name}: {len(tally.waits)} answers, {tally.errors} errors; median {half:.2f} s, 95% within {most:.2f} s, "
        f"worst {worst:.2f} s; peak memory {tally.memory / 2**20:.0f} MB"
    )


def main() -> None:
    content = noisy_table(200_000).round(3).to_csv(index=False).encode()
    with serving() as (url, process), ThreadPoolExecutor(1) as pool:
        server = psutil.Process(process.pid)
        report(f"{VISITORS} visitors", asyncio.run(crowd(url, server)))
        heavy = pool.submit(heavy_job, url, content)
        report("The same, while another works on 200,000 rows", asyncio.run(crowd(url, server)))
        heavy.result()


if __name__ == "__main__":
    main()
