"""Any scikit-learn estimator as a method."""

import warnings
from functools import cached_property
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, clone
from sklearn.utils import get_tags
from sklearn.utils.validation import check_is_fitted

from tagsmith.core.metrics import UNKNOWN
from tagsmith.encoders.runtime import session_of
from tagsmith.learning.method import Method
from tagsmith.learning.steps.converted import Converted
from tagsmith.learning.steps.step import Step

CHECKED_PHOTOS, TOLERANCE = 64, 0.01


class Adapted(Method):
    """An estimator of several labels is fitted once, taking unknown for no. Any other is fitted
    for each word, on the photos where that word is known."""

    def __init__(self, estimator: BaseEstimator) -> None:
        self.estimator = estimator

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        X, Y = self._checked(X, y)
        tags = get_tags(self.estimator)
        several = tags.classifier_tags and tags.classifier_tags.multi_label
        if (several and Y.shape[1] > 1) or not tags.target_tags.single_output:
            self.fitted_ = [clone(self.estimator).fit(X, (Y == 1).astype(np.int64))]
        else:
            self.fitted_ = [self._fit_word(X, truth) for truth in Y.T]
        self.sample_ = X[:CHECKED_PHOTOS].copy()
        self.__dict__.pop("_converted", None)
        return self

    def _fit_word(self, X: np.ndarray, truth: np.ndarray) -> Any:
        known = truth != UNKNOWN
        if len(np.unique(truth[known])) < 2:  # most estimators refuse a single class
            return None
        return clone(self.estimator).fit(X[known], truth[known].astype(np.int64))

    def decision_function(self, X: np.ndarray) -> np.ndarray:
        check_is_fitted(self, "fitted_")
        columns = [_scores(fitted, np.asarray(X, np.float32)) for fitted in self.fitted_]
        return np.hstack(columns, dtype=np.float32)

    @property
    def steps_(self) -> list[Step]:  # type: ignore[override]
        return [self._converted] if isinstance(self._converted, Step) else []

    def why_unusable(self) -> str | None:
        return self._converted if isinstance(self._converted, str) else None

    @cached_property
    def _converted(self) -> Converted | str:
        try:
            with warnings.catch_warnings(action="ignore"):
                step = Converted(np.frombuffer(_graph(self.fitted_, self.sample_), np.uint8))
            ours, theirs = step(self.sample_), self.decision_function(self.sample_)
            # A tree may split the other way on a value that rounds differently.
            if np.mean(np.abs(ours - theirs) > TOLERANCE) < 0.01:
                return step
            return "its ONNX form gives other scores"
        except Exception as error:  # skl2onnx and ONNX Runtime refuse in many ways
            return f"skl2onnx can't convert it: {' '.join(str(error).split())[:200]}"


NOTHING_LEARNED = -10.0


def _scores(fitted: Any, X: np.ndarray) -> np.ndarray:
    """Photos x words, from whichever the estimator has of probabilities, margins and values."""
    if fitted is None:
        return np.full((len(X), 1), NOTHING_LEARNED)
    if not hasattr(fitted, "predict_proba"):
        score = getattr(fitted, "decision_function", None) or fitted.predict
        return np.reshape(score(X), (len(X), -1))
    found = fitted.predict_proba(X)
    if isinstance(found, list):  # for each word, a column for each class that it has seen
        pairs = zip(found, fitted.classes_, strict=True)
        return np.stack([p @ np.asarray(classes) for p, classes in pairs], axis=1)
    return np.asarray(found[:, 1:] if _is_binary(fitted) else found)


def _is_binary(fitted: Any) -> bool:
    return bool(fitted.predict(np.zeros((1, fitted.n_features_in_), np.float32)).ndim == 1)


def _graph(estimators: list[Any], sample: np.ndarray) -> bytes:
    import ndonnx as xp
    import spox
    from onnx.helper import make_sequence_type_proto, make_tensor_type_proto
    from skl2onnx import to_onnx

    x = spox.argument(spox.Tensor(np.float32, (None, sample.shape[1])))
    columns = []
    for fitted in estimators:
        if fitted is None:
            columns.append(xp.asarray(x)[:, :1] * 0 + NOTHING_LEARNED)
            continue
        options = {"zipmap": False} if hasattr(fitted, "predict_proba") else None
        model = to_onnx(fitted, sample[:1], options=options, target_opset={"": 20, "ai.onnx.ml": 3})
        shape = np.shape(session_of(model.SerializeToString()).run(None, {"X": sample[:3]})[-1])
        declared = model.graph.output[-1]
        del model.graph.output[:-1]  # the predicted classes
        if declared.type.HasField("tensor_type"):  # skl2onnx often declares the wrong shape
            kind = declared.type.tensor_type.elem_type
            declared.type.CopyFrom(make_tensor_type_proto(kind, [None] * len(shape)))
        else:
            declared.type.CopyFrom(make_sequence_type_proto(make_tensor_type_proto(1, [None] * 2)))
        [found] = spox.inline(model)(x).values()
        columns.append(_as_columns(found, shape, _scores(fitted, sample[:1]).shape[1]))
    scores = xp.astype(xp.concat(columns, axis=1), xp.float32)
    return bytes(spox.build({"x": x}, {"scores": scores.unwrap_spox()}).SerializeToString())


def _as_columns(found: Any, shape: tuple[int, ...], words: int) -> Any:
    """skl2onnx gives photos x words, photos x (no, yes), or words x photos x (no, yes)."""
    import ndonnx as xp
    from spox import Sequence
    from spox.opset.ai.onnx import v20 as op

    if isinstance(found.type, Sequence):
        found = op.concat_from_sequence(found, axis=0, new_axis=1)
    if len(shape) == 3:
        return xp.asarray(op.reshape(found, op.const([words, -1, 2])))[:, :, 1].T
    return xp.asarray(op.reshape(found, op.const([-1, shape[-1]])))[:, -words:]
