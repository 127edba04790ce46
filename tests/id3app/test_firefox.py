"""The main path in a second browser. It needs Firefox and geckodriver on the PATH, and the selenium package."""

import shutil

import pytest
from dashboard import PATIENCE, SAMPLES

import id3core

webdriver = pytest.importorskip("selenium.webdriver")

# The explorer lives in a shadow root.
NODE = """const hosts = [...document.querySelectorAll("[data-testid=stMain] *")].filter((host) => host.shadowRoot);
return hosts.map((host) => host.shadowRoot.querySelector(`[data-node="${arguments[0]}"]`)).find(Boolean);"""


@pytest.fixture
def firefox(tmp_path):
    program, driver = shutil.which("firefox") or shutil.which("firefox-esr"), shutil.which("geckodriver")
    if not (program and driver):
        pytest.skip("needs Firefox and `geckodriver` on the PATH")
    options = webdriver.FirefoxOptions()
    options.binary_location = program
    options.add_argument("-headless")
    options.set_preference("browser.download.folderList", 2)
    options.set_preference("browser.download.dir", str(tmp_path))
    with webdriver.Firefox(options, webdriver.FirefoxService(driver)) as browser:
        browser.set_window_size(1440, 1000)
        yield browser


def test_from_an_upload_to_a_saved_model_and_back_after_a_reload(firefox, dashboard_url, tmp_path):
    from selenium.common import WebDriverException
    from selenium.webdriver.support.wait import WebDriverWait

    def until(condition):
        return WebDriverWait(firefox, PATIENCE / 1000, 0.1, [WebDriverException]).until(lambda _: condition())

    def shows(text):
        idle = "[data-test-script-state=notRunning]"
        until(lambda: text in firefox.find_element("css selector", idle).text)

    def click(text):
        matches = f"//*[normalize-space(text())='{text}']"
        until(lambda: any(one.is_displayed() and not one.click() for one in firefox.find_elements("xpath", matches)))

    def upload():
        field = until(lambda: firefox.find_element("css selector", "[data-testid=stMain] [type=file]"))
        field.send_keys(str(SAMPLES / "churn.csv"))
        shows("churn.csv: predicting churn")

    firefox.get(dashboard_url)
    shows("Penguins: predicting species")
    upload()
    until(lambda: (node := firefox.execute_script(NODE, 1)) and not node.click())
    shows("at the selected node")
    click("CHAID")
    shows("chi-squared")
    until(lambda: "chaid" in firefox.execute_script("return JSON.stringify(sessionStorage)"))
    firefox.refresh()
    shows("churn.csv is closed")
    upload()
    click("Export")
    shows("Save the model")
    click("Save the model")
    saved = tmp_path / "model.json"
    until(lambda: saved.exists() and saved.stat().st_size and not list(tmp_path.glob("*.part")))
    assert id3core.load(saved).settings.method == "chaid"
