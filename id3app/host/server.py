"""Setting the server up, and freeing all that a visitor held once they have left. Streamlit alone does neither."""

import threading
import time
import traceback
import warnings
from collections.abc import Callable
from functools import cache, partial
from importlib import import_module
from typing import Any
from weakref import WeakSet

from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.state import SessionState

from id3app.host.admission import ways_to_make_room
from id3app.host.isolation import keep_one_worker
from id3app.host.memory import collect_seldom, give_back, keep_little
from id3app.host.uploads import receive_in_memory
from id3core.errors import DataWarning

SWEEP_SECONDS = 20.0
FIRST_PAGE_SECONDS = 1.5  # The worker starts after this, so that it does not slow the first page.
_sessions: WeakSet[Any] = WeakSet()
_lock = threading.Lock()


def look_after_visitor() -> None:
    """Call this at the top of every run."""
    if (manager := _start()) and (context := get_script_run_ctx()):
        with _lock:
            if known := manager.get_active_session_info(context.session_id):
                _sessions.add(known.session)


def connection_check() -> Callable[[], bool]:
    """A function that tells, on any thread, whether the present visitor's tab is still connected."""
    context = get_script_run_ctx(suppress_warning=True)
    if context is None or _start() is None:
        return lambda: True
    return partial(runtime.get_instance().is_active_session, context.session_id)


@cache
def _start() -> Any:
    """Streamlit's session manager. A test that runs the script without a server has none."""
    receive_in_memory()
    if not runtime.exists() or type(server := runtime.get_instance()) is not runtime.Runtime:
        return None
    manager = server._session_mgr
    warnings.simplefilter("ignore", DataWarning)  # which may quote a visitor's table, and would go to the log
    keep_little()
    collect_seldom()
    ways_to_make_room.append(partial(_free_departed, manager, at_once=True))
    threading.Thread(target=_sweep, args=(manager,), name="free departed visitors", daemon=True).start()
    return manager


def _sweep(manager: Any) -> None:
    time.sleep(FIRST_PAGE_SECONDS)
    while True:
        try:
            _free_departed(manager)
            keep_one_worker(unused=not _sessions)
            give_back()  # instead of Streamlit's own collection after every run, which stalls all visitors
            import_module("scipy.special")  # which an upload's first tree would wait for
        except Exception:  # such as no memory to start a worker, which must not end the sweeps
            traceback.print_exc()
        time.sleep(SWEEP_SECONDS)


def _free_departed(manager: Any, at_once: bool = False) -> None:
    """Streamlit lets go of an expired session only when others come and go, and has no public call to do it sooner."""
    with _lock, manager._storage_lock:
        disconnected = manager._session_storage._cache
        disconnected.expire()
        if at_once:
            disconnected.clear()
        departed = [session for session in _sessions if manager.get_session_info(session.id) is None]
        _sessions.difference_update(departed)
    for session in departed:
        session.shutdown()
        session._session_state = SessionState()  # its own clear() keeps the widgets' callbacks
        session._fragment_storage.clear()
