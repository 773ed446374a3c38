"""A user's scikit-learn estimator, converted to ONNX so that a bundle can hold it."""

from dataclasses import dataclass
from functools import lru_cache

from tagsmith.encoders.runtime import session_of
from tagsmith.learning.steps.step import Array, Step

_session_of = lru_cache(maxsize=1)(session_of)


@dataclass(frozen=True)
class Converted(Step):
    graph: Array
    """The bytes of a graph from `x` to `scores`."""

    def __call__(self, x: Array) -> Array:
        return _session_of(self.graph.tobytes()).run(["scores"], {"x": x})[0]

    def traced(self, x: Array) -> Array:
        import ndonnx
        import onnx
        import spox

        graph = spox.inline(onnx.load_from_string(self.graph.tobytes()))
        return ndonnx.asarray(graph(x.unwrap_spox())["scores"])

    @property
    def parameters(self) -> int:
        return int(self.graph.size) // 4  # nearly all of it is floats
