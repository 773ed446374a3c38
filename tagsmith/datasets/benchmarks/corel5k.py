"""Corel5k (Duygulu et al. 2002), in the 260-word form of Guillaumin et al. (2009)."""

from pathlib import Path

from tagsmith.core.errors import TagsmithError
from tagsmith.datasets.benchmarks import folder_with
from tagsmith.labels.annotations import Annotations, Entry


def read(root: Path) -> Annotations:
    from scipy.io import loadmat  # slow to import, and `plan` seldom needs it

    folder = folder_with("corel5k_words.txt", root, "Corel5k")
    words = (folder / "corel5k_words.txt").read_text().split()
    entries = []
    for split, key in (("train", "annot1"), ("test", "annot2")):
        names = (folder / f"corel5k_{split}_list.txt").read_text().split()
        matrix = loadmat(folder / f"corel5k_{split}_annot.mat")[key]
        if matrix.shape != (len(names), len(words)):
            raise TagsmithError(
                f"corel5k_{split}_annot.mat is {matrix.shape[0]} x {matrix.shape[1]}, but the "
                f"lists name {len(names)} images and {len(words)} words; get a complete copy"
            )
        for name, row in zip(names, matrix, strict=True):
            image = (folder / f"{name}.jpeg").relative_to(root).as_posix()
            entries.append(Entry(image, [words[index] for index in row.nonzero()[0]], split=split))
    return Annotations("Corel5k", entries, words)
