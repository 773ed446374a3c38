"""95% intervals from the Bayesian bootstrap.

Images are reweighted, not resampled, so a label with one test image is in every draw. The
weights depend only on the number of images, so two methods' draws on one split are paired.
"""

import numpy as np

DRAWS = 400


def bootstrap_weights(images: int) -> np.ndarray:
    return np.random.default_rng(0).standard_exponential((DRAWS, images))


def interval(draws: np.ndarray) -> list[float]:
    return [round(float(end), 5) for end in np.percentile(draws, [2.5, 97.5])]
