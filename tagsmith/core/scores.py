"""Scores: images x labels, each from a model that did not train on that image."""

from pathlib import Path

import numpy as np
import pandas as pd

from tagsmith.core.files import atomic


def save_scores(path: Path, scores: np.ndarray, ids: list[str], vocabulary: list[str]) -> None:
    # A label may be called "id" too, and Parquet then stores the index under a name of its own.
    table = pd.DataFrame(scores.astype(np.float32), pd.Index(ids, name="id"), vocabulary)
    with atomic(path) as temporary:
        table.to_parquet(temporary)


def load_scores(path: Path) -> pd.DataFrame:
    return pd.read_parquet(path)
