import gzip
import io
import os
import time
from functools import partial

import pandas as pd
import psutil
import pytest

import id3core
from id3app.host import admission, isolation, uploads
from id3app.host.admission import NoRoom
from id3app.host.isolation import isolated
from id3app.host.memory import MB, Memory, resident_bytes
from id3core.data.read import read

CSV = b"size,kind\n" + b"1.50,a\n2,b\n" * 10


def spare_only(monkeypatch, megabytes):
    """A host of 1,000 MB, which loses whatever the workers take from now on."""

    def workers():
        return sum(map(resident_bytes, psutil.Process().children()))

    uploads.read_upload(CSV)
    rest = (850 - megabytes) * MB - workers()
    monkeypatch.setattr(admission, "host_memory", lambda: Memory(1000 * MB, rest + workers()))


def test_an_upload_reads_as_the_library_reads_it():
    apart, here = uploads.read_upload(CSV, max_rows=5), read(io.BytesIO(CSV), max_rows=5)
    pd.testing.assert_frame_equal(apart.table, here.table)
    pd.testing.assert_frame_equal(apart.cells(), here.cells())
    assert (apart.summary, apart.options, apart.table.attrs) == (here.summary, here.options, here.table.attrs)
    with pytest.raises(id3core.DataError, match="Line 22"):
        uploads.read_upload(CSV + b"1,2,3\n2,b\n")


def test_a_model_is_told_from_records_and_opened(tennis):
    model = id3core.train(tennis, tennis.columns[-1])
    assert not uploads.is_model(tennis.to_json(orient="records").encode())
    assert uploads.is_model(content := model.to_json().encode())
    assert uploads.load_model(content).to_text() == model.to_text()
    assert len(uploads.read_upload(tennis.to_csv(index=False).encode(), like=model).table) == 14


def test_visitors_share_a_worker():
    assert len({isolated(os.getpid, b"") for _ in range(30)} - {os.getpid()}) == 1


def test_a_crash_ends_only_its_own_call():
    with pytest.raises(id3core.DataError, match="crashed"):
        isolated(os.abort, b"")
    with pytest.raises(id3core.DataError, match="ZeroDivisionError"):
        isolated(partial(divmod, 1, 0), b"")
    assert len(uploads.read_upload(CSV).table) == 20


def test_a_call_that_balloons_is_stopped(monkeypatch):
    spare_only(monkeypatch, 150)
    with pytest.raises(NoRoom, match="needs more than"):
        isolated(partial(exec, "held = [b'x' * 2**20 for _ in range(600)]; __import__('time').sleep(30)"), b"")
    assert len(uploads.read_upload(CSV).table) == 20


def test_a_call_that_hangs_is_stopped(monkeypatch):
    monkeypatch.setattr(isolation, "LEAST_SECONDS", 0.2)
    with pytest.raises(id3core.DataError, match="took over"):
        isolated(partial(time.sleep, 30), b"")


@pytest.mark.parametrize("pack", [bytes, partial(gzip.compress, compresslevel=1)])
def test_a_file_that_would_not_fit_is_refused_and_a_sample_of_all_of_it_is_read(pack, monkeypatch):
    sorted_rows = [b"1.2345678901234,%s\n" % kind * 250_000 for kind in (b"a" * 15, b"b" * 15)]
    content = pack(b"size,kind\n" + b"".join(sorted_rows))
    monkeypatch.setattr(admission, "host_memory", lambda: Memory(1000 * MB, 810 * MB))
    with pytest.raises(NoRoom, match="needs about") as refusal:
        uploads.read_upload(content)
    sample = uploads.read_upload(content, sample_rows=refusal.value.sample_rows).table
    assert len(sample) == refusal.value.sample_rows
    assert (sample["kind"] == "b" * 15).mean() == pytest.approx(0.5, abs=0.02)


@pytest.mark.slow
def test_a_sample_of_a_file_larger_than_the_free_memory_is_read(monkeypatch):
    content = b"size,kind\n" + (b"1.5," + b"a" * 195 + b"\n") * 1_000_000
    spare_only(monkeypatch, 170)
    assert len(uploads.read_upload(content, sample_rows=1000).table) == 1000
