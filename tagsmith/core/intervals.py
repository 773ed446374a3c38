"""95% intervals from the bootstrap without replacement: each draw keeps some of the images.

A word with one test image comes and goes among the draws, as it would among new test sets.
Reweighting the images would keep it in every draw, and halve Corel5k's intervals. The draws
depend only on the number of images, so two methods' draws on one split are paired.
"""

import numpy as np

DRAWS = 400
KEPT = 0.6
"""Any share suits a plain mean. For means over rare words, benchmarks/intervals.py checks this."""
NORMAL_QUANTILE = 1.96


def bootstrap_weights(images: int) -> np.ndarray:
    """Draws x images, with 1 for those kept. The first row keeps all, and so gives the figure."""
    kept = np.arange(images) < max(1, round(KEPT * images))
    draws = np.random.default_rng(0).permuted(np.tile(kept, (DRAWS, 1)), axis=1)
    return np.vstack([np.ones(images), draws])


def interval(draws: np.ndarray) -> list[float]:
    """Of a figure, or a difference of two, given for each row of `bootstrap_weights`.

    It is centred on the figure, since the draws are not: mAP is higher on fewer images.
    """
    error = draws[1:].std() * np.sqrt(KEPT / (1 - KEPT))  # the delete-d jackknife's
    ends = draws[0] + NORMAL_QUANTILE * error * np.array([-1, 1])
    # A share's interval stays between 0 and 1, as its draws do.
    ends = ends.clip(0 if draws.min() >= 0 else -np.inf, 1 if draws.max() <= 1 else np.inf)
    return [round(float(end), 5) for end in ends]
