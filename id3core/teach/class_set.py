"""All that a teacher needs for a set of exercises, as one zip file."""

import io
from collections.abc import Sequence
from dataclasses import replace
from zipfile import ZIP_DEFLATED, ZipFile

from id3core.errors import DataError
from id3core.export.spreadsheet import to_csv
from id3core.export.worked import worked_solution
from id3core.progress import Progress
from id3core.teach.answer_key import answer_key
from id3core.teach.exercise import Exercise
from id3core.teach.links import LOCAL_ADDRESS
from id3core.teach.sheets import FOR_PRACTICE, sheets_html

READ_ME = f"""A class set of decision tree exercises

For the students
  all-sheets.html   Every sheet, one to a page. Open it in a browser and print it.
  sheets/           The same, a file for each student. Each has a link that opens its exercise in practice mode.
  tables/           Each exercise's table.

For the teacher
  answer-key.xlsx   Each tree, the figures at every split, the leaves, and the links.
  solutions/        Each exercise's worked solution.

{FOR_PRACTICE}
"""


def class_set(exercises: Sequence[Exercise], address: str = LOCAL_ADDRESS, progress: Progress | None = None) -> bytes:
    """A zip file with a sheet, a table and a worked solution for each exercise, and an answer key.

    `address` is that of the dashboard that the students will use. The sheets' links lead there.
    """
    if not exercises:
        raise DataError("A class set needs at least one exercise. `make_exercises` makes them.")
    numbered = [replace(exercise, number=number) for number, exercise in enumerate(exercises, 1)]
    n_digits = len(str(len(numbered)))
    file = io.BytesIO()
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        archive.writestr("READ-ME.txt", READ_ME)
        for done, exercise in enumerate(numbered):
            if progress:
                progress(done / len(numbered))
            name = f"exercise-{exercise.number:0{n_digits}}"
            solution = worked_solution(exercise.workings, tried=True, title=f"{exercise.title}: worked solution")
            archive.writestr(f"sheets/{name}.html", sheets_html([exercise], address))
            archive.writestr(f"tables/{name}.csv", to_csv(exercise.table))
            archive.writestr(f"solutions/{name}.html", solution)
        archive.writestr("all-sheets.html", sheets_html(numbered, address))
        archive.writestr("answer-key.xlsx", answer_key(numbered, address))
    return file.getvalue()
