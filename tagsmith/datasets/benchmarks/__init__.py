"""Readers for the public data sets, each in the layout that its archive unpacks to."""

from pathlib import Path

from tagsmith.core.errors import TagsmithError


def folder_with(marker: str, root: Path, dataset: str) -> Path:
    """The folder that holds `marker`, however many folders an archive wrapped it in."""
    for depth in range(5):
        if found := sorted(root.glob("*/" * depth + marker)):
            return found[0].parents[marker.count("/")]
    raise TagsmithError(f"{root} does not hold {dataset}: there is no {marker} in it")
