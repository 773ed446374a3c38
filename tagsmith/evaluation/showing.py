"""What both reports are given, to draw their pictures and curves."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from tagsmith.evaluation.curves import precision_recall, reliability
from tagsmith.evaluation.thumbnails import thumbnails
from tagsmith.tagging.measurement import Measurement


def script_data(
    root: Path, gallery: list[dict[str, Any]], others: Iterable[dict[str, Any]] = ()
) -> dict[str, Any]:
    """Each item of the gallery, and of the `others` that are shown, names an `image` in `root`."""
    names = (item["image"] for item in (*gallery, *others))
    return {"gallery": gallery, "thumbnails": list(thumbnails(root, names).items())}


def curves_of(models: dict[str, Measurement]) -> dict[str, dict[str, Any]]:
    return {
        name: {"ranking": precision_recall(model), "calibration": reliability(model)}
        for name, model in models.items()
    }
