import numpy as np
import pandas as pd
import pytest
from helpers import manifest_of

from tagsmith.tracking.comparison import compare

PHOTOS = manifest_of([["cat"], ["dog"]] * 10, ["val"] * 20)
RIGHT = pd.DataFrame(PHOTOS.targets().astype(float), PHOTOS.hashes, PHOTOS.vocabulary)
ROUGH = RIGHT + np.random.default_rng(0).normal(size=RIGHT.shape)


@pytest.mark.parametrize(
    ("new", "champion", "wins", "reason"),
    [
        (RIGHT, ROUGH, True, "its mAP is 100.0"),
        (ROUGH, ROUGH, True, "same 20 photos and 2 words"),
        (ROUGH, RIGHT, False, "the champion's 100.0"),
        (RIGHT.assign(dog=0.0), RIGHT[["cat"]].iloc[:12], True, "same 12 photos and 1 words"),
        (RIGHT[["cat"]], ROUGH, False, "lacks the champion's words dog"),
        (RIGHT.iloc[:5], ROUGH, False, "are not among its own"),
        (RIGHT, None, False, "not kept"),
    ],
)
def test_only_a_model_as_good_on_the_same_photos_and_words_wins(new, champion, wins, reason):
    verdict = compare(new, champion, PHOTOS)
    assert verdict.wins == wins
    assert reason in verdict.reason
