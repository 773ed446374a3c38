"""Writing users' text into a CSV file so that a spreadsheet leaves it as text."""

from pathlib import Path
from typing import TYPE_CHECKING

from tagsmith.core.files import atomic

if TYPE_CHECKING:
    import pandas as pd

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def as_text(cell: str) -> str:
    return f"'{cell}" if cell.lstrip("' ").startswith(FORMULA_STARTS) else cell


def from_text(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and as_text(cell[1:]) == cell else cell


def write_csv(table: pd.DataFrame, path: Path, encoding: str = "utf-8") -> None:
    safe = table.map(lambda cell: as_text(cell) if isinstance(cell, str) else cell)
    with atomic(path) as temporary:
        safe.to_csv(temporary, index=False, lineterminator="\n", encoding=encoding)
