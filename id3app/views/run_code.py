"""The lines that grow the tree on screen again, with any file that they read and the visitor does not have."""

import io
from dataclasses import replace
from pathlib import PureWindowsPath
from zipfile import ZIP_DEFLATED, ZipFile

import streamlit as st

from id3app.host.admission import Work
from id3app.state.shown import Shown
from id3app.state.sources import File
from id3app.widgets.controls import download
from id3app.widgets.text import literal
from id3core.run.recipe import code_for_run

SCRIPT = "grow_tree.py"


class Recipe:
    """The code, and the files that it reads, by the names that it gives them."""

    def __init__(self, shown: Shown) -> None:
        assert shown.run is not None and shown.choices is not None
        choices, records = shown.choices, {}
        sources = {"table": choices.source, "test": choices.test_source, "validation": choices.validation_source}
        self.files: dict[str, File] = {}
        for role, record in shown.run.files.items():
            if source := sources[role]:
                names = self._name(source.names) if source.names and not source.names.is_stand_in else record.names
                records[role] = replace(record, name=self._name(source.file), names=names)
        self.code = code_for_run(shown.run.settled, records)

    def _name(self, file: File) -> str:
        """A name without folders, which no other file has."""
        name = PureWindowsPath(file.name).name or "table"
        while name == SCRIPT or self.files.get(name, file) != file:
            name = f"other {name}"
        self.files[name] = file
        return name

    @property
    def needs_zip(self) -> bool:
        return any(file.typed or file.sample or file.name != name for name, file in self.files.items())

    def zipped(self) -> bytes:
        content = io.BytesIO()
        with ZipFile(content, "w", ZIP_DEFLATED, compresslevel=1) as folder:
            folder.writestr(SCRIPT, self.code)
            for name, file in self.files.items():
                folder.writestr(name, file.content)
        return content.getvalue()


def show_download(shown: Shown) -> None:
    recipe = Recipe(shown)
    if recipe.needs_zip:
        needs = Work("Making this file", 2 * sum(len(file.content) for file in recipe.files.values()))
        download("Download the code and its table", "grow_tree.zip", recipe.zipped, needs=needs)
    else:
        download("Download the code for this run", SCRIPT, lambda: recipe.code)


def show(shown: Shown) -> None:
    recipe = Recipe(shown)
    place = "Unzip the download, and in its folder" if recipe.needs_zip else "In the folder that has your table,"
    st.caption(f"These lines grow the same tree with the library. {place} run `python {SCRIPT}`.")
    names = shown.choices.source.names if shown.choices else None
    if names and names.is_stand_in:
        st.warning(literal(f"The columns took their names from a saved model. Put {names.name} in that folder too."))
    st.code(recipe.code, "python")
