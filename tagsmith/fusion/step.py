"""Fusion's score: what a label's name suggests, corrected by the labelled images nearby."""

from dataclasses import dataclass

from tagsmith.learning.steps.step import Array, Step, unit_rows


def blend_views(x: Array, mean: Array, views: Array, shares: Array) -> Array:
    """Centre each view, and scale it so that dot products are a weighted mean of cosines.

    `views` is features x views, with a 1 where a feature belongs to a view.
    """
    xp = x.__array_namespace__()
    x = x - mean
    return x * (xp.sqrt(shares / ((x * x) @ views + 1e-12)) @ views.T)


def kernel(cosines: Array, sharpness: Array) -> Array:
    return cosines.__array_namespace__().exp(sharpness * (cosines - 1))


def name_match(x: Array, columns: Array, names: Array, offsets: Array) -> Array:
    """How well each label's name describes each image, in standard deviations."""
    return unit_rows(x.__array_namespace__().take(x, columns, axis=1)) @ names + offsets


def name_prior(match: Array) -> Array:
    """Near 0 until a name matches two standard deviations better than usual, then linear."""
    xp = match.__array_namespace__()
    return xp.log(1 + xp.exp(xp.minimum(match - 2, 60.0)))


def compete(scores: Array, strength: Array) -> Array:
    """People give an image only a few tags, so a label counts for less among strong rivals."""
    xp = scores.__array_namespace__()
    rivalry = xp.sum(xp.maximum(scores, 0.0) ** 2, axis=1, keepdims=True) + 0.5
    return scores * xp.exp(-strength * xp.log(rivalry))


@dataclass(frozen=True)
class Fusion(Step):
    mean: Array
    views: Array
    shares: Array
    landmarks: Array
    sharpness: Array
    coefficients: Array
    name_columns: Array
    names: Array
    name_offsets: Array
    prior_weights: Array
    match_weights: Array
    competition: Array

    def __call__(self, x: Array) -> Array:
        cosines = blend_views(x, self.mean, self.views, self.shares) @ self.landmarks.T
        match = name_match(x, self.name_columns, self.names, self.name_offsets)
        from_names = self.prior_weights * name_prior(match) + self.match_weights * match
        from_examples = kernel(cosines, self.sharpness) @ self.coefficients
        return compete(from_examples + from_names, self.competition)
