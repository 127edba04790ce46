"""Other tools' trees. Each function trains on some rows and answers others."""

import subprocess
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV
from sklearn.preprocessing import OneHotEncoder
from sklearn.tree import DecisionTreeClassifier

ALPHAS = [0, 0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03]
RANKING_GRID = {"max_leaf_nodes": [4, 8, 16, 32, 64], "min_samples_leaf": [1, 5, 20]}
SOLVER_SECONDS = 10
C5_SCRIPT = """
rows <- read.csv(commandArgs(TRUE)[1], stringsAsFactors=TRUE, na.strings="")
tested <- is.na(rows$class)
tree <- C50::C5.0(rows[!tested, names(rows) != "class"], rows$class[!tested])
cat(tree$size, as.character(predict(tree, rows[tested, ])))
"""


class Answers(NamedTuple):
    predicted: np.ndarray
    leaves: int
    chances: np.ndarray | None = None  # of the last class in sorted order


def one_hot(
    training: pd.DataFrame, test: pd.DataFrame, fill: bool = False, target: str = "class"
) -> tuple[np.ndarray, np.ndarray]:
    encoder = make_column_transformer(
        (OneHotEncoder(handle_unknown="ignore", sparse_output=False), make_column_selector(dtype_exclude="number")),
        remainder=SimpleImputer() if fill else "passthrough",
    )
    return encoder.fit_transform(training.drop(columns=target)), encoder.transform(test.drop(columns=target))


def _scikit_learn(estimator: Any, training: pd.DataFrame, test: pd.DataFrame) -> Answers:
    known, asked = one_hot(training, test)
    estimator.fit(known, training["class"].to_numpy(str))
    tree = getattr(estimator, "best_estimator_", estimator)
    return Answers(tree.predict(asked), tree.get_n_leaves(), tree.predict_proba(asked)[:, -1])


def tuned_alpha(training: pd.DataFrame, test: pd.DataFrame) -> Answers:
    return _scikit_learn(GridSearchCV(DecisionTreeClassifier(random_state=0), {"ccp_alpha": ALPHAS}), training, test)


def eight_leaves(training: pd.DataFrame, test: pd.DataFrame) -> Answers:
    return _scikit_learn(DecisionTreeClassifier(max_leaf_nodes=8, random_state=0), training, test)


def tuned_for_auc(training: pd.DataFrame, test: pd.DataFrame) -> Answers:
    tree = DecisionTreeClassifier(criterion="entropy", random_state=0)
    return _scikit_learn(GridSearchCV(tree, RANKING_GRID, scoring="roc_auc"), training, test)


def optimal_eight_leaves(training: pd.DataFrame, test: pd.DataFrame) -> Answers:
    """STreeD to depth 4. Where its time runs out, the optimal tree of depth 3 stands in if that fits better."""
    from pystreed import STreeDClassifier

    known, asked = one_hot(training, test, fill=True)
    labels, classes = pd.factorize(training["class"], sort=True)
    solvers = [STreeDClassifier(max_depth=depth, max_num_nodes=7, time_limit=SOLVER_SECONDS) for depth in (4, 3)]
    solved = [solver for solver in solvers if solver.fit(known, labels).is_fitted()]
    best = max(solved, key=lambda solver: (solver.predict(known) == labels).mean())
    return Answers(np.asarray(classes)[best.predict(asked)], best.get_n_leaves())


def c5(training: pd.DataFrame, test: pd.DataFrame) -> Answers:
    """Needs `Rscript` with the C50 package. Names and values go as plain codes, since C5.0 refuses much punctuation."""
    rows = pd.concat([training, test.assign(**{"class": None})])
    labels, classes = pd.factorize(rows.pop("class"), sort=True)

    def coded(codes: np.ndarray) -> list[str]:
        return [f"v{code}" if code >= 0 else "" for code in codes]

    columns = {
        f"x{at}": cells.to_numpy() if cells.dtype.kind in "iuf" else coded(cells.factorize()[0])
        for at, (_, cells) in enumerate(rows.items())
    }
    with tempfile.TemporaryDirectory() as folder:
        pd.DataFrame(columns | {"class": coded(labels)}).to_csv(path := Path(folder) / "rows.csv", index=False)
        (script := Path(folder) / "c5.R").write_text(C5_SCRIPT)
        size, *answers = subprocess.check_output(["Rscript", script, path], text=True).split()
    return Answers(np.asarray(classes)[[int(answer[1:]) for answer in answers]], int(size))
