import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from id3app.host import turns


def test_quick_pages_never_overlap(monkeypatch):
    monkeypatch.setattr(turns, "LONGEST_TURN", 60)
    events = []

    @turns.in_turn()
    def page(visitor):
        events.append(visitor)
        time.sleep(0.005)
        events.append(visitor)

    with ThreadPoolExecutor(8) as threads:
        list(threads.map(page, range(16)))
    assert len(events) == 32 and events[::2] == events[1::2]


def test_slow_work_does_not_keep_the_next_visitor_waiting():
    next_one = threading.Thread(target=turns.in_turn()(lambda: None), daemon=True)
    with turns.in_turn():
        next_one.start()
        next_one.join(30)
        assert not next_one.is_alive()


def test_a_page_that_fails_ends_its_turn(monkeypatch):
    monkeypatch.setattr(turns, "LONGEST_TURN", 60)
    with pytest.raises(KeyError), turns.in_turn():
        raise KeyError
    next_one = threading.Thread(target=turns.in_turn()(lambda: None), daemon=True)
    next_one.start()
    next_one.join(30)
    assert not next_one.is_alive()
