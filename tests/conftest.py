import shutil
from pathlib import Path

import pandas as pd
import pytest
from dashboard import chromium

ROOT = Path(__file__).parent.parent
SLOW_FIXTURES = {"browser", "dashboard_url", "shared_data"}


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if SLOW_FIXTURES.intersection(item.fixturenames):
            item.add_marker(pytest.mark.slow)


@pytest.fixture(scope="session")
def shared_data():
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the public data sets are not at ../shared/data")
    return folder


@pytest.fixture(scope="session")
def browser():
    if shutil.which("chromium") is None:
        pytest.skip("browser tests need `chromium` on the PATH")
    with chromium() as instance:
        yield instance


@pytest.fixture
def tennis():
    return pd.read_csv(ROOT / "sample_data" / "play_tennis.csv")
