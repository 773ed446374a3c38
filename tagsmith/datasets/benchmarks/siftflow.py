"""The subset of LabelMe known as SIFT Flow (Liu, Yuen and Torralba). A class with a pixel is a tag.

Its 200 standard test images are not used: the CRF paper splits at random.
"""

from pathlib import Path

import numpy as np

from tagsmith.datasets.benchmarks import folder_with
from tagsmith.labels.annotations import Annotations, Entry


def read(root: Path) -> Annotations:
    from scipy.io import loadmat  # slow to import, and `plan` seldom needs it

    folder = folder_with("SemanticLabels/classes.mat", root, "the LabelMe subset")
    masks = folder / "SemanticLabels"
    classes = [name.strip() for name in loadmat(masks / "classes.mat", squeeze_me=True)["names"]]
    entries = []
    for mask in sorted(masks.glob("*/*.mat")):
        image = folder / "Images" / mask.relative_to(masks).with_suffix(".jpg")
        numbers = np.unique(loadmat(mask)["S"]).astype(int)
        labels = [classes[number - 1] for number in numbers if number]  # 0 is unlabelled
        entries.append(Entry(image.relative_to(root).as_posix(), labels))
    return Annotations("SIFT Flow", entries, classes)
