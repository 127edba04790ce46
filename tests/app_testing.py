"""Running the dashboard's script without a browser."""

import json
from unittest import mock

import pandas as pd
from dashboard import ROOT
from streamlit import config
from streamlit.testing.v1 import AppTest

from id3app.state import browser_tab
from id3app.tabs import TABS


def opened(**query):
    config.set_option("client.showErrorDetails", "full")
    app = AppTest.from_file(ROOT / "app.py", default_timeout=120)
    app.query_params.update(query)
    return checked(app.run())


def reloaded(app):
    """A new session, with the address and whatever the browser's tab kept of this one."""
    again = opened(**app.query_params)
    browser_tab.take_back(again.session_state.visit, json.loads(browser_tab.kept_in_tab(app.session_state.visit)))
    return checked(again.run())


def checked(app):
    assert not app.exception, "\n".join([app.exception[0].message, *app.exception[0].stack_trace[-4:]])
    return app


def labelled(widgets, label):
    return next(widget for widget in widgets if widget.label.startswith(label))


def upload(app, name, content, box="Upload a table"):
    content = content.to_csv(index=False).encode() if isinstance(content, pd.DataFrame) else content
    return checked(labelled(app.file_uploader, box).upload(name, content).run())


def view(app, tab, part=None, **state):
    """Run with this tab open, and with `state` as the values of widgets."""
    for key, value in (state | {"view": tab} | ({f"part of {tab}": part} if part else {})).items():
        app.session_state[key] = value
    return checked(app.run())


def downloaded(app, label):
    """The bytes that a button sends to the browser. The button's tab must be open."""
    with mock.patch("id3app.host.downloads._send") as send:
        tab = app.session_state.view
        labelled(app.button, label).click()
        view(app, tab)
    return send.call_args.args[1]


def figures(app):
    return {metric.label: metric.value for metric in app.metric if metric.label != "Training time"}


def visit_every_view(app):
    """Gives the errors that the views show."""
    return [error.value for tab, views in TABS.items() for part in views for error in view(app, tab, part).error]
