"""Fusion's choices, and the search that makes them from held-out predictions on training images."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from tagsmith.core.metrics import average_precisions

VIEW_SHARES = {
    "summary": (3, 1, 0.7, 0.3, 0.5),
    "patches": (1, 1, 1, 0.1, 0.2),
    "texture": (1, 1, 1, 1, 1),
}
"""Ways to weigh a transformer's five views: its summary, the mean and the maximum of its patches,
and two earlier layers."""


@dataclass(frozen=True)
class Choices:
    views: str = "summary"
    first_backbone: float = 2.0
    """How much more the first backbone counts than each of the others."""
    sharpness: float = 2.0
    ridge: float = 0.1
    prior_weight: float = 0.15
    match_weight: float = 0.01
    competition: float = 0.25
    correlations: str = "none"

    def shares(self, views: list[list[int]]) -> np.ndarray:
        """A weight for each view of each backbone, summing to 1."""
        shares = []
        for number, widths in enumerate(views):
            own = np.array(VIEW_SHARES[self.views] if len(widths) == 5 else [1] * len(widths))
            shares.append(own / own.sum() * (self.first_backbone if number == 0 else 1))
        return np.concatenate(shares, dtype=np.float32) / np.float32(np.concatenate(shares).sum())


def alternatives(
    views: list[list[int]], has_names: bool
) -> Iterator[tuple[str, tuple[object, ...]]]:
    if has_names:
        yield "prior_weight", (0.0, 0.06, 0.25, 0.4)
        yield "match_weight", (0.0, 0.01, 0.03, 0.06, 0.12, 0.25)
    yield "competition", (0.0,)
    if any(len(widths) == 5 for widths in views):
        yield "views", ("patches", "texture")
    if len(views) > 1:
        yield "first_backbone", (0.3, 1.0, 5.0)
    yield "sharpness", (1.0, 4.0)
    yield "ridge", (0.03, 0.3, 1.0)


def search(
    start: Choices,
    options: Iterator[tuple[str, tuple[object, ...]]],
    held_out: Callable[[Choices], np.ndarray],
    Y: np.ndarray,
) -> Choices:
    """Try one choice at a time, and keep a change only if it clearly wins."""
    chosen, best = start, average_precisions(Y, held_out(start))
    for name, values in options:
        candidates = [replace(chosen, **{name: value}) for value in values]  # type: ignore[arg-type]
        results = [average_precisions(Y, held_out(candidate)) for candidate in candidates]
        winners = [i for i, result in enumerate(results) if clearly_better(result, best)]
        if winners:
            winner = max(winners, key=lambda i: results[i].mean())
            chosen, best = candidates[winner], results[winner]
    return chosen


def clearly_better(challenger: np.ndarray, holder: np.ndarray) -> bool:
    """Whether the labels' mean gain in AP is more than its standard error."""
    gains = challenger - holder
    error = gains.std(ddof=1) / np.sqrt(len(gains)) if len(gains) > 2 else 0.01
    return len(gains) > 0 and bool(gains.mean() > max(error, 2e-4))
