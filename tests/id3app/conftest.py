import pytest
from dashboard import Dashboard, serving


@pytest.fixture(scope="session")
def dashboard_url():
    with serving() as (url, _):
        yield url


@pytest.fixture
def visitors(browser, dashboard_url):
    """Makes visitors, each with a browser profile of their own, and checks that none asks another host for anything."""
    contexts, requests = [], []

    def arrive(query="", width=1440, height=900, dark=False, delay=0):
        contexts.append(
            browser.new_context(viewport={"width": width, "height": height}, color_scheme="dark" if dark else "light")
        )
        page = contexts[-1].new_page()
        page.on("request", lambda request: requests.append(request.url))
        return Dashboard(page, dashboard_url, delay).open(query)

    yield arrive
    for context in contexts:
        context.close()
    assert [url for url in requests if url.startswith("http") and not url.startswith(dashboard_url)] == []
