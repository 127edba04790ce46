"""Uploads never reach the disk, and are freed when their visitor leaves. Streamlit alone ensures neither."""

import gc
import threading
import time
from functools import cache
from typing import Any

from starlette.formparsers import MultiPartParser
from streamlit import runtime
from streamlit.runtime.state import SessionState

SWEEP_SECONDS = 20.0


@cache
def protect_uploads() -> None:
    # The web server would spill an upload over 1 MB into a temporary file. Zero means never.
    MultiPartParser.spool_max_size = 0
    if runtime.exists() and (sessions := vars(runtime.get_instance()).get("_session_mgr")):
        threading.Thread(target=_sweep, args=(sessions,), name="free departed visitors", daemon=True).start()


def _sweep(sessions: Any) -> None:
    while True:
        time.sleep(SWEEP_SECONDS)
        _empty_expired(sessions)
        gc.collect()  # instead of Streamlit's own collection after every run, which stalls all visitors


def _empty_expired(sessions: Any) -> None:
    """Streamlit lets go of an expired session only when others come and go, and has no public call to do it sooner."""
    with sessions._storage_lock:
        expired = sessions._session_storage._cache.expire()
    for _, departed in expired:
        departed.session.shutdown()
        departed.session._session_state = SessionState()  # its own clear() keeps the widgets' callbacks
        departed.session._fragment_storage.clear()
