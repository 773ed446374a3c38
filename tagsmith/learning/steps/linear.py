"""Picking and centring features, and linear scores."""

from dataclasses import dataclass

from tagsmith.learning.steps.step import Array, Step, unit_rows


@dataclass(frozen=True)
class Columns(Step):
    indices: Array

    def __call__(self, x: Array) -> Array:
        return x.__array_namespace__().take(x, self.indices, axis=1)


@dataclass(frozen=True)
class Normalise(Step):
    mean: Array

    def __call__(self, x: Array) -> Array:
        return unit_rows(x - self.mean)


@dataclass(frozen=True)
class Linear(Step):
    weights: Array
    bias: Array

    def __call__(self, x: Array) -> Array:
        return x @ self.weights + self.bias
