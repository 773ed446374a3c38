"""A bundle's probabilities from another Python: `scores_elsewhere.py OUT.npy BUNDLE IMAGE...`."""

import sys
from pathlib import Path

import numpy as np

from tagsmith import Tagger

output, bundle, *images = sys.argv[1:]
np.save(output, np.array(Tagger.load(bundle).model([Path(image) for image in images])))
