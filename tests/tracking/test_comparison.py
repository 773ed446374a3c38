import numpy as np
import pandas as pd
import pytest
from helpers import manifest_of
from sklearn.metrics import average_precision_score

from tagsmith.tracking.comparison import Match, compare, describe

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


def test_the_difference_is_scikit_learns_and_its_draws_are_paired():
    shuffled = ROUGH.iloc[::-1, ::-1]
    expected = average_precision_score(RIGHT, ROUGH) - 1
    assert Match.of(shuffled, RIGHT, PHOTOS).in_map.difference == pytest.approx(expected, abs=1e-4)
    assert "a difference of +0.0 (+0.0 to +0.0)" in str(Match.of(shuffled, ROUGH, PHOTOS))


def test_a_description_puts_the_worst_word_first_and_names_those_that_only_one_has():
    lines = describe(
        RIGHT.assign(dog=ROUGH.dog, owl=0.0), RIGHT.assign(cat=ROUGH.cat, fox=0.0), PHOTOS
    )
    assert [line.split()[0] for line in lines[2:4]] == ["dog", "cat"]
    assert lines[4:] == ["  It lacks the words fox.", "  It adds the words owl."]
