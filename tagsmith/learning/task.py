"""What a method is told before it is built."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from tagsmith.core.features import Features


@dataclass(frozen=True)
class Task:
    features: Features
    meanings: list[str]
    """Each word, or its description."""
    settings: dict[str, Any] = field(default_factory=dict)
    """The method's own, from params.yaml."""
    weights: Path | None = None
    """The local file that the features' backbone came from, if it did."""
