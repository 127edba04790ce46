"""`id3 train`: grow a tree, test it and print it."""

import time
from argparse import Namespace
from dataclasses import asdict
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

import id3core
from id3core.cli.console import check_outputs, note, progress, show, show_json
from id3core.cli.flags import given_reading, given_settings
from id3core.cli.tables import read_aloud, score_figures, score_text
from id3core.data.target import guess_target
from id3core.errors import DataError
from id3core.evaluate.metrics import Score, score
from id3core.model import Model
from id3core.settings import Settings

# Below this, a held-out quarter says next to nothing, and the table is likely an exercise to be grown whole.
FEWEST_TO_HOLD_OUT = 40
MOST_LINES = 500


class Parts(NamedTuple):
    way: str
    train: pd.DataFrame
    test: pd.DataFrame


def run(options: Namespace) -> None:
    _check(options)
    table = read_aloud(options.file, given_reading(options)).table
    target = options.target
    if target is None:
        target = guess_target(table)
        note(f"The target is {target!r}, by a guess. Choose another with --target.")
    settings = given_settings(options, list(table.columns))
    parts = _parts(table, target, Settings().but(**settings).seed, options)
    model, seconds = _fit(parts.train, target, settings, options.tune)
    for name, why in model.source.left_out:
        note(f"{name!r} is left out. {why} To use it, list it with the others in --features.")
    on_training = score(model, parts.train)
    on_test = on_training if parts.way == "training" else score(model, parts.test)
    if on_test is not on_training:
        note(*on_test.notes)
    result = _result(model, parts.way, on_training, on_test, seconds, options.show_depth)
    if options.folds is not None:
        with progress("Cross-validating") as report:
            folds = id3core.cross_validate(parts.train, target, options.folds, progress=report, **settings)
        result["cross_validation"] = asdict(folds)
        note(*folds.notes)
    _write_files(model, options)
    if options.json:
        show_json(result)
    else:
        show(f"{result['tree']}\n\n{_summary(result, on_training, on_test, options.tune)}")


def _check(options: Namespace) -> None:
    inputs = [options.file, options.test_file, options.read_names, options.test_read_names]
    check_outputs([options.save, options.draw], inputs)
    if options.tune and options.folds is not None:
        raise DataError("--folds would flatter settings that were tuned on the same rows. Use it without --tune.")
    if given_reading(options, "test_") and not options.test_file:
        raise DataError("Flags for reading a test file were given without one. Add --test-file.")


def _parts(table: pd.DataFrame, target: str, seed: int, options: Namespace) -> Parts:
    if options.test_file:
        table.attrs["target"] = target
        return Parts("file", table, read_aloud(options.test_file, given_reading(options, "test_"), table).table)
    is_small = len(table) < FEWEST_TO_HOLD_OUT and options.test_share is None
    way = options.test or ("training" if is_small else "holdout")
    if way == "training":
        return Parts(way, table, table)
    if way == "balanced":
        split = id3core.balanced_split(table, target, seed=seed)
    else:
        share = {} if options.test_share is None else {"test_share": options.test_share}
        split = id3core.holdout(table, target, seed=seed, **share)
    note(f"{len(split.test):,} rows are held out for testing. To train on every row, use --test training.")
    note(*split.notes)
    return Parts(way, split.train, split.test)


def _fit(table: pd.DataFrame, target: str, settings: dict[str, Any], prefer: str | None) -> tuple[Model, float]:
    start = time.perf_counter()
    with progress("Tuning" if prefer else "Training") as report:
        if prefer:
            model = id3core.tune(table, target, prefer=prefer, progress=report, **settings)
        else:
            model = id3core.train(table, target, progress=report, **settings)
    return model, time.perf_counter() - start


def _write_files(model: Model, options: Namespace) -> None:
    if options.save:
        model.save(options.save)
        note(f"Saved the model as {options.save}.")
    if options.draw:
        model.draw(options.draw, node_size=options.node_size)
        note(f"Drew the tree as {options.draw}.")


def _result(
    model: Model, way: str, on_training: Score, on_test: Score, seconds: float, depth: int | None
) -> dict[str, Any]:
    if depth is None:
        lines = np.bincount(model.tree.depths, model.tree.live + model.n_empty_branches.astype(int)).cumsum()
        depth = max(1, int(lines.searchsorted(MOST_LINES, "right")) - 1)
    return {
        "target": model.target,
        "tested_on": way,
        **score_figures(on_test),
        "training_accuracy": on_training.accuracy,
        "training_rows": on_training.n,
        "nodes": model.n_nodes,
        "leaves": model.n_leaves,
        "depth": model.depth,
        "seconds": seconds,
        "settings": model.settings.changed(),
        "left_out": dict(model.source.left_out),
        "tree": model.to_text(depth),
    }


def _summary(result: dict[str, Any], on_training: Score, on_test: Score, tuned: str | None) -> str:
    lines = {}
    if on_test is not on_training:
        low, high = on_test.interval
        lines["Test accuracy"] = f"{score_text(on_test)}; 95% interval {low:.1%} to {high:.1%}"
    lines["Majority guess"] = f"{on_test.baseline:.2%}"
    lines["Training accuracy"] = score_text(on_training) + "; no rows were held out" * (on_test is on_training)
    if folds := result.get("cross_validation"):
        lines["Cross-validation"] = f"{folds['accuracy']:.2%} ± {folds['spread']:.2%} across folds"
    lines["Nodes"] = f"{result['nodes']:,} (leaves {result['leaves']:,}, depth {result['depth']})"
    lines["Tuning time" if tuned else "Training time"] = f"{result['seconds']:.3f} s"
    if tuned:
        lines["Settings"] = ", ".join(f"{name}={value!r}" for name, value in result["settings"].items()) or "defaults"
    return "\n".join(f"{name + ':':<19}{text}" for name, text in lines.items())
