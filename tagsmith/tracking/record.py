"""What one MLflow run holds."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from tagsmith.core.hashing import digest


@dataclass(frozen=True)
class RunRecord:
    dataset: str
    method: str
    params: dict[str, Any]
    metrics: dict[str, float]
    curves: list[dict[str, float]] = field(default_factory=list)
    times: dict[str, float] = field(default_factory=dict)
    """Like `tags` and `artifacts`, these may differ between two runs that are the same."""
    tags: dict[str, str] = field(default_factory=dict)
    artifacts: list[Path] = field(default_factory=list)

    @property
    def key(self) -> str:
        return digest(self.dataset, self.method, self.params, self.metrics)
