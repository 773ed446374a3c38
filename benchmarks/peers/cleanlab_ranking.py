"""cleanlab's quality of each label and image: `cleanlab_ranking.py FILE.npz`, replaced in place."""

import sys

import numpy as np
from cleanlab.multilabel_classification import rank

given = np.load(sys.argv[1])
labels = [np.flatnonzero(row == 1).tolist() for row in given["targets"]]
np.savez(
    sys.argv[1],
    cells=rank.get_label_quality_scores_per_class(labels, given["scores"]),
    images=rank.get_label_quality_scores(labels, given["scores"]),
)
