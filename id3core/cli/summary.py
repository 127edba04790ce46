"""What `id3 train` prints about a run, for a person or as JSON."""

import json
from dataclasses import asdict
from typing import Any

import numpy as np

from id3core.cli.advice import question, verdict_advice
from id3core.cli.tables import figure_text, score_text
from id3core.evaluate.cross_validation import CrossValidation
from id3core.evaluate.ranking import TOP_SHARE, class_of_interest, found_in_top
from id3core.export.text import one_line
from id3core.model import Model
from id3core.run.plan import FIRST
from id3core.run.running import Run
from id3core.tuning.ways import why_left_out
from id3core.wording import amount, count

MOST_LINES, MOST_SEGMENTS = 500, 5
TRAINING_KEYS = {"accuracy": "training_accuracy", "typical error": "training_rmse"}
GUESSES = {"the majority": "Majority guess", "the mean": "Guessing the mean"}


def as_json(run: Run, folds: CrossValidation | None, depth: int | None) -> dict[str, Any]:
    model = run.model
    result = {
        "target": model.target,
        "tested_on": run.parts.way,
        **run.score.figures(),
        TRAINING_KEYS[run.score.measure]: run.on_training.headline,
        "training_rows": run.on_training.n_rows,
        "nodes": model.n_nodes,
        "leaves": model.n_leaves,
        "depth": model.depth,
        "seconds": run.seconds,
        "settings": model.settings.changed(),
        "left_out": left_out(run),
        "finding": run.finding,
        "group": run.parts.structure.group,
        "order": run.parts.structure.order,
        "verdict": asdict(run.verdict),
        "tree": _tree(model, depth),
    }
    if _ranks(run):
        segments = json.loads(run.score.gains().to_json(orient="records", double_precision=15))
        result |= {"positive": class_of_interest(model.fitted), "auc": run.score.auc(), "brier": run.score.brier()}
        result["segments"] = segments
    if model.settings.cutoff is not None:
        outcomes = run.score.at_cutoff()
        result["at_cutoff"] = asdict(outcomes) | ({"cost": outcomes.cost(*run.plan.costs)} if run.plan.costs else {})
    return result | ({"cross_validation": folds.figures()} if folds else {})


def as_text(run: Run, folds: CrossValidation | None, depth: int | None) -> str:
    named = _figures(run, folds)
    width = max(19, *(len(name) + 2 for name in named))
    figures = "\n".join(f"{name + ':':<{width}}{text}" for name, text in named.items())
    verdict = "\n".join(filter(None, [run.verdict.sentence, *verdict_advice(run), run.finding, question(run)]))
    parts = [_tree(run.model, depth), _segments(run) if _ranks(run) else "", figures, verdict]
    return "\n\n".join(filter(None, parts))


def left_out(run: Run) -> dict[str, str]:
    """The columns that the user did not leave out and the tree could not use, each with the reason."""
    by_search = [name for name in run.model.settings.exclude if name not in run.plan.settings.exclude]
    return dict(run.model.fitted.schema.left_out) | why_left_out(run.parts.train, by_search)


def _ranks(run: Run) -> bool:
    return bool(run.model.classes) and (run.model.settings.positive is not None or run.plan.tune == "ranking")


def _tree(model: Model, depth: int | None) -> str:
    if depth is None:
        tree = model.fitted.tree
        lines_at_node = tree.live + model.fitted.n_empty_branches.astype(int)
        lines = np.bincount(tree.depths, lines_at_node).cumsum()
        depth = max(1, int(lines.searchsorted(MOST_LINES, "right")) - 1)
    return model.to_text(depth)


def _figures(run: Run, folds: CrossValidation | None) -> dict[str, str]:
    model, score, lines = run.model, run.score, {}
    if run.on_test:
        lines[f"Test {score.measure}"] = f"{score_text(score)}; 95% interval {score.interval_text}"
    lines[GUESSES[score.guess]] = figure_text(score, score.baseline)
    untested = "; no rows were held out" if run.on_test is None else ""
    lines[f"Training {score.measure}"] = score_text(run.on_training) + untested
    if folds:
        headline, spread = figure_text(score, folds.headline), figure_text(score, folds.spread)
        lines["Cross-validation"] = f"{headline} ± {spread} across folds"
    if _ranks(run) and (auc := run.score.auc()) is not None:
        found = found_in_top(run.score.segments(), TOP_SHARE)
        lines["Ranking"] = f"AUC {auc:.3f}; the top {TOP_SHARE:.0%} of rows hold {found:.1%} of the cases"
    if (cutoff := model.settings.cutoff) is not None:
        outcomes = run.score.at_cutoff()
        counts = f"{amount(outcomes.found)} found, {amount(outcomes.missed)} missed"
        lines["Cut-off"] = f"{cutoff:.1%}: {counts}, {count(outcomes.false_alarms, 'false alarm')}"
        if run.plan.costs:
            lines["Total cost"] = amount(outcomes.cost(*run.plan.costs))
    lines["Nodes"] = f"{model.n_nodes:,} (leaves {model.n_leaves:,}, depth {model.depth})"
    lines["Training time" if run.plan.tune in (None, FIRST) else "Tuning time"] = f"{run.seconds:.3f} s"
    if run.plan.tune:
        changes = model.settings.changed().items()
        lines["Settings"] = ", ".join(f"{name}={value!r}" for name, value in changes) or "defaults"
    return lines


def _segments(run: Run) -> str:
    rows = "test" if run.on_test else "training"
    lines = [
        f"Likeliest to be {class_of_interest(run.model.fitted)!r}, with their {rows} rows:",
        "Predicted  Observed   Lift     Rows  Found so far  Segment",
    ]
    for _, row in run.score.gains().head(MOST_SEGMENTS).fillna({"lift": 0, "share found": 0}).iterrows():
        rates = f"{row['probability']:>9.1%} {row['rate']:>9.1%} {row['lift']:>6.2f}"
        lines.append(f"{rates} {amount(row['rows']):>8} {row['share found']:>13.1%}  {one_line(row['if'])}")
    return "\n".join(lines)
