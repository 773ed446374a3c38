"""What one MLflow run holds."""

import csv
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from tagsmith.core.hashing import digest
from tagsmith.labels.spreadsheet import from_text

WORD_FIGURES = ("ap", "precision", "recall")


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
    word_metrics: dict[str, float] = field(default_factory=dict)

    @property
    def key(self) -> str:
        return digest(self.dataset, self.method, self.params, self.metrics)


def word_metrics(table: Path) -> dict[str, float]:
    """From a method's table of test figures, as `word/dog/ap`: MLflow groups charts by folder."""
    with table.open(encoding="utf-8", newline="") as file:
        return {
            f"word/{_metric_name(from_text(row['label']))}/{figure}": float(row[figure])
            for row in csv.DictReader(file)
            for figure in WORD_FIGURES
            if row[figure]
        }


def _metric_name(word: str) -> str:
    """MLflow refuses most punctuation, so a hash tells `C++` from `C#`."""
    plain = re.sub(r"[^\w -]", "_", word)[:100]
    return word if plain == word else f"{plain}-{digest(word)[:6]}"
