"""`id3 train`: grow a tree, test it and print it."""

import os
import warnings
from argparse import Namespace

import pandas as pd

from id3core.cli import summary
from id3core.cli.advice import column_advice, idle_flags, weights_advice
from id3core.cli.console import check_outputs, check_suffix, note, progress, show, show_json, suffix_of
from id3core.cli.flags import column_names, given_reading, given_settings
from id3core.cli.parser import PICTURES
from id3core.cli.tables import read_aloud, read_second
from id3core.data.splitting.structure import Asked
from id3core.data.target_guess import target_guess
from id3core.errors import DataError, DataWarning
from id3core.evaluate.cross_validation import CrossValidation
from id3core.evaluate.notes import left_out_notes
from id3core.run.parts import divide
from id3core.run.plan import FEWEST_TO_HOLD_OUT, FIRST, FileRecord, Files, Plan
from id3core.run.running import Run, run_on
from id3core.settings import AUTO, Settings
from id3core.wording import count, listed
from id3core.writing import write_whole

# Each file's role in a run, and the start of its flags.
PREFIXES = {"table": "", "test": "test_", "validation": "validation_"}
# With only these settings given, the command grows the dashboard's first tree.
NOT_ABOUT_GROWTH = {"target_kind", "features", "exclude", "categorical", "weights", "weight_kind", "seed"}
NOT_ABOUT_GROWTH |= {"positive", "cutoff", "tie_class", "grown_for"}


def run(options: Namespace) -> None:
    _check(options)
    table = read_aloud(options.file, options).table
    plan = _plan(table, options)
    _check_plan(plan, options)
    table.attrs["target"] = plan.target
    test, validation = (read_second(options, role, table) for role in ("test", "validation"))
    with progress("Tuning" if options.tune else "Training") as report:
        done = run_on(plan, divide(plan, table, test, validation), files=_files(options), progress=report)
    note(*idle_flags(done))
    if done.parts.test is not None and test is None:
        note(f"Held out {_held_out(done)} for testing. To train on every row, use --test training.")
    note(*left_out_notes(list(summary.left_out(done).items()), "--features"), *column_advice(done))
    note(*done.notes, *weights_advice(done))
    folds = _cross_validation(done, options.folds)
    _write_files(done, options)
    if options.json:
        show_json(summary.as_json(done, folds, options.show_depth))
    else:
        show(summary.as_text(done, folds, options.show_depth))


def _held_out(done: Run) -> str:
    return count(done.score.n, "case") if done.parts.structure.counts else count(len(done.score.rows), "row")


def _check(options: Namespace) -> None:
    inputs = [getattr(options, f"{prefix}{name}") for prefix in PREFIXES.values() for name in ("file", "read_names")]
    check_outputs([options.save, options.draw, options.report, options.workbook], inputs)
    check_suffix(options.save, "A model", "json")
    check_suffix(options.report, "A report", "html")
    if options.workbook and suffix_of(options.workbook) != "xlsx":
        raise DataError(f"A workbook is an .xlsx file. End the name {options.workbook} in .xlsx.")
    if options.draw and suffix_of(options.draw) not in PICTURES:
        raise DataError(f"End the name {options.draw} in the type of a picture: .png, .svg, .pdf or .dot.")
    if (options.title or options.question) and not (options.report or options.workbook):
        flag = "--title heads" if options.title else "--question is for"
        raise DataError(f"{flag} a report or a workbook. Add --report or --workbook.")
    if options.random_split and (options.group or options.order):
        raise DataError("--random-split ignores groups and dates. Use it without --group and --order.")
    if options.tune and options.folds is not None:
        raise DataError("--folds would flatter settings that were tuned on the same rows. Use it without --tune.")


def _plan(table: pd.DataFrame, options: Namespace) -> Plan:
    columns = list(table.columns)
    given = given_settings(options, columns)
    target = _guessed_target(table, given.get("weights")) if options.target is None else options.target
    known = tuple(name for text in options.known for name in column_names(text, columns))
    plan = Plan(target, Settings(**given), options.bin_target, options.test, costs=options.costs, known=known)
    if options.test_share is not None:
        plan = plan.but(test="holdout", test_share=options.test_share)
    plan = plan.but(group=_new_rows(options.group, options, columns), order=_new_rows(options.order, options, columns))
    if options.tune:
        return plan.but(tune=options.tune, within_method="method" in given, keep=given)
    if given.keys() <= NOT_ABOUT_GROWTH and len(table) >= FEWEST_TO_HOLD_OUT:
        return plan.but(tune=FIRST, keep=given.keys() & {"features", "exclude"})
    return plan


def _guessed_target(table: pd.DataFrame, weights: str | None) -> str:
    """A cross-table ends in its counts, which are not what it is about."""
    if weights in table.columns and table.shape[1] > 1:
        table = table.drop(columns=weights)
    guess = target_guess(table)
    others = f" It could as well be {listed(list(map(repr, guess.likeliest[1:])), 'or')}." if not guess.is_sure else ""
    note(f"The target is {guess.name!r}, by a guess.{others} Choose another with --target.")
    return guess.name


def _new_rows(text: str | None, options: Namespace, columns: list[str]) -> Asked:
    """What --group or --order says."""
    if options.random_split or (text == "none" and text not in columns):
        return None
    if text is None:
        return AUTO
    names = column_names(text, columns)
    return names[0] if len(names) == 1 else names


def _check_plan(plan: Plan, options: Namespace) -> None:
    """The library would refuse these too, but without naming the flags that put them right."""
    settings = plan.settings
    if options.validation_file and not settings.needs_validation:
        raise DataError(
            "--validation-file is for reduced-error pruning, which is off. Add --prune-rule reduced-error with "
            "--post-prune, or --pre-prune-rule reduced-error with --pre-prune."
        )
    if settings.cutoff is not None and settings.positive is None:
        raise DataError("--cutoff needs a class of interest. Name that class with --positive.")
    if plan.tune and settings.edits:
        raise DataError("--edits belong to one tree, and --tune grows others. Tune first, and then edit.")


def _files(options: Namespace) -> Files:
    files = {}
    for role, prefix in PREFIXES.items():
        if path := getattr(options, f"{prefix}file"):
            reading = given_reading(options, prefix)
            names = reading.pop("names", None)
            # Without their folders, since a saved model is passed on.
            files[role] = FileRecord(os.path.basename(path), reading, names and os.path.basename(names))
    return files


def _cross_validation(done: Run, n_folds: int | None) -> CrossValidation | None:
    if n_folds is None:
        return None
    with progress("Cross-validating") as report, warnings.catch_warnings(action="ignore", category=DataWarning):
        folds = done.cross_validate(n_folds, report)
    note(*folds.notes)
    return folds


def _write_files(done: Run, options: Namespace) -> None:
    model, test = done.model, done.parts.test
    if options.save:
        model.save(options.save)
        note(f"Saved the model as {options.save}.")
    if options.report:
        report = model.to_html(title=options.title, test=test, questions=dict(options.question or ()))
        write_whole(options.report, report.encode(errors="backslashreplace"))
        note(f"Wrote the report as {options.report}.")
    if options.workbook:
        model.to_excel(options.workbook, title=options.title, test=test, questions=dict(options.question or ()))
        note(f"Wrote the workbook as {options.workbook}.")
    if options.draw:
        model.draw(options.draw, node_size=options.node_size)
        note(f"Drew the tree as {options.draw}.")
