"""DVC replaces a data set's reports whole, and the committed ones come from several plans."""

from collections.abc import Iterator
from contextlib import contextmanager

import pandas as pd

from tagsmith.evaluation.plots import draw_precision_recall
from tagsmith.labels.spreadsheet import write_csv
from tagsmith.project.workspace import Workspace


@contextmanager
def other_methods_kept(space: Workspace) -> Iterator[None]:
    """Afterwards, put back what was reported of the methods that are not selected."""
    others = {path.stem for path in space.report("metrics").glob("*.json")}
    others -= space.params.run.methods.keys()
    folders = [space.report(kind) for kind in ("metrics", "tables", "plots")]
    files = [path for folder in folders for path in folder.rglob("*.*") if path.stem in others]
    contents = {path: path.read_bytes() for path in files}
    differences = space.report("tables") / "differences.csv"
    pairs = pd.read_csv(differences) if differences.exists() else None
    try:
        yield
    finally:
        for path, content in contents.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        if pairs is not None:
            kept = [pairs[pairs["first"].isin(others) & pairs["second"].isin(others)]]
            new = [pd.read_csv(differences)] if differences.exists() else []
            write_csv(pd.concat(new + kept).drop_duplicates(), differences)
        draw_every_method(space)


def draw_every_method(space: Workspace) -> None:
    """The pipeline's own plot has only the methods that were selected."""
    plots = space.report("plots")
    curves = {p.stem: pd.read_csv(p) for p in sorted(plots.glob("precision_recall/*.csv"))}
    if curves:
        draw_precision_recall(curves, f"{space.name}, test images", plots / "precision_recall.png")
