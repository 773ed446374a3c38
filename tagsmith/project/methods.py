"""The methods that learn from features, by name."""

import runpy
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from tagsmith.core.errors import TagsmithError

if TYPE_CHECKING:
    from tagsmith.learning.method import Method
    from tagsmith.learning.task import Task

METHODS = {
    "fusion": "tagsmith.fusion.method",
    "ecc": "tagsmith.papers.deep_cc.chains",
    "svm": "tagsmith.papers.deep_cc.svm",
}
"""Each module has `method(task)`. They are named, so that a stage depends only on those it runs."""


def build_method(name: str, task: Task, file: Path | None = None) -> Method:
    """One of ours, or else the `estimator` in a user's file."""
    if file is None:
        if name not in METHODS:
            raise TagsmithError(f"estimators.{name}.file is missing")
        method: Method = import_module(METHODS[name]).method(task)
        return method
    return _adapted(file, task)


def _adapted(file: Path, task: Task) -> Method:
    from sklearn.base import BaseEstimator, clone

    from tagsmith.learning.adapter import Adapted
    from tagsmith.learning.method import Method

    estimator = runpy.run_path(str(file)).get("estimator")
    if not isinstance(estimator, BaseEstimator):
        raise TagsmithError(f"{file} must set `estimator` to a scikit-learn estimator")
    try:
        estimator = clone(estimator).set_params(**task.settings)
    except ValueError as error:
        raise TagsmithError(f"the settings for {file} don't fit: {error}") from error
    return estimator if isinstance(estimator, Method) else Adapted(estimator)
