import threading
import time

import pytest

from id3app.host import admission, memory
from id3app.host.admission import NoRoom, Work, admitted, stop_if_short
from id3app.host.memory import MB, Memory, limiting_groups

VERSION_1 = {
    "proc/self/cgroup": "5:cpu:/other\n4:memory:/pod/app\n0::/\n",
    "sys/fs/cgroup/memory/pod/app/memory.limit_in_bytes": 2**63 - 4096,
    "sys/fs/cgroup/memory/pod/app/memory.usage_in_bytes": 0,
    "sys/fs/cgroup/memory/pod/app/memory.stat": "",
    "sys/fs/cgroup/memory/pod/memory.limit_in_bytes": 900,
    "sys/fs/cgroup/memory/pod/memory.usage_in_bytes": 500,
    "sys/fs/cgroup/memory/pod/memory.stat": "active_file 1\ntotal_active_file 30\ntotal_inactive_file 70\n",
}
VERSION_2 = {
    "proc/self/cgroup": "0::/seen/only/outside\n",
    "sys/fs/cgroup/memory.max": "900\n",
    "sys/fs/cgroup/memory.current": "500\n",
    "sys/fs/cgroup/memory.stat": "anon 400\nactive_file 30\ninactive_file 70\n",
}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (VERSION_1, [Memory(900, 400)]),
        (VERSION_2, [Memory(900, 400)]),
        (VERSION_2 | {"sys/fs/cgroup/memory.max": "max\n"}, []),
        ({}, []),
    ],
)
def test_a_container_s_limit_is_found(files, expected, tmp_path):
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(str(text))
    assert [group.memory() for group in limiting_groups(tmp_path)] == expected


def test_a_stated_limit_counts_what_the_server_holds(monkeypatch):
    monkeypatch.setenv(memory.LIMIT_VARIABLE, "100")
    before = memory.host_memory()
    held = b"x" * (64 * MB)
    assert before.limit == 100 * MB
    assert memory.host_memory().used - before.used > len(held) / 2


@pytest.fixture
def used(monkeypatch):
    """The megabytes in use on a host of 1,000, whose margin is 150."""
    used = [450]
    monkeypatch.setattr(admission, "host_memory", lambda: Memory(1000 * MB, used[0] * MB))
    monkeypatch.setattr(admission, "_memory_during", lambda _: admission.host_memory())
    monkeypatch.setattr(admission, "own_bytes", lambda: used[0] * MB)
    monkeypatch.setattr(admission, "ways_to_make_room", [])
    return used


def fits(megabytes, **how):
    try:
        with admitted(Work("This", megabytes * MB), **how):
            return True
    except NoRoom:
        return False


def test_a_refusal_gives_the_size_the_limit_and_a_way_on(used):
    with pytest.raises(NoRoom) as refusal, admitted(Work("Growing this tree", 900 * MB, n_rows=1_000_000)):
        pytest.fail("the work started")
    for words in ("needs about 900 MB", "has 1.0 GB", "400 MB can be spared", "a random sample of 200,000 rows"):
        assert words in str(refusal.value)
    assert refusal.value.sample_rows == 200_000


def test_large_work_leaves_a_margin_for_the_samples(used):
    assert [fits(400), fits(401)] == [True, False]
    used[0] = 900
    assert [fits(60), fits(70)] == [True, False]
    with admitted(Work("This", 60 * MB)):
        assert not fits(60, wait=0)


def test_work_under_way_is_counted_until_it_ends_or_fails(used):
    with pytest.raises(ZeroDivisionError), admitted(Work("This", 300 * MB)):
        assert [fits(100, wait=0), fits(101, wait=0)] == [True, False]
        raise ZeroDivisionError
    assert fits(400, wait=0)


def test_work_waits_for_its_turn(used):
    started = threading.Event()

    def other():
        with admitted(Work("This", 300 * MB)):
            started.set()
            time.sleep(0.3)

    threading.Thread(target=other).start()
    started.wait()
    assert fits(300)


def test_room_is_made_before_a_refusal(used):
    admission.ways_to_make_room.append(lambda: used.__setitem__(0, 100))
    assert fits(700)


@pytest.mark.parametrize("estimate", [1, 300])
def test_work_that_outgrows_its_estimate_is_stopped_before_it_takes_the_margin(used, estimate):
    with admitted(Work("This", estimate * MB)):
        used[0] = 840
        stop_if_short()
        used[0] = 860
        with pytest.raises(NoRoom, match="needs more than 410 MB"):
            stop_if_short()


def test_small_work_is_not_stopped_for_what_others_take(used):
    with admitted(Work("Another's", 400 * MB)), admitted(Work("This", MB)):
        used[0] = 851
        stop_if_short()


def test_large_work_is_stopped_on_a_host_that_something_else_has_filled(used, monkeypatch):
    monkeypatch.setattr(admission, "own_bytes", lambda: 0)
    with admitted(Work("This", 300 * MB)):
        used[0] = 980
        with pytest.raises(NoRoom, match="needs more than 300 MB"):
            stop_if_short()


def test_only_a_large_host_keeps_much_freed_memory():
    assert [memory.worth_keeping(gigabytes * 1024 * MB) // MB for gigabytes in (1, 8, 512)] == [4, 32, 32]
