"""From any score to a probability, by a curve that only ever rises."""

from dataclasses import dataclass

from tagsmith.learning.steps.step import Array, Step, sigmoid


@dataclass(frozen=True)
class Calibration(Step):
    """The log-odds are piecewise linear: `slopes[i]` holds from `knots[i]` to `knots[i + 1]`."""

    knots: Array
    slopes: Array
    """pieces x labels."""
    bias: Array

    def pieces(self, x: Array) -> list[Array]:
        """How far `x` gets along each piece. The first and the last go on for ever."""
        xp = x.__array_namespace__()
        count, pieces = self.slopes.shape[0], []
        for i in range(count):
            piece = x if i == 0 else xp.maximum(x, self.knots[i])
            piece = piece if i == count - 1 else xp.minimum(piece, self.knots[i + 1])
            pieces.append(piece - self.knots[i])
        return pieces

    def __call__(self, x: Array) -> Array:
        rise = sum(piece * self.slopes[i, :] for i, piece in enumerate(self.pieces(x)))
        return sigmoid(self.bias + rise)
