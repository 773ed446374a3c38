"""What earlier releases wrote must still open. Never write these files again."""

import pytest
from helpers import STORED
from PIL import Image

from tagsmith import Tagger, TagsmithError


def test_a_bundle_of_format_1_with_every_kind_of_step_gives_its_scores(tmp_path):
    Image.new("RGB", (20, 10), (200, 40, 150)).save(photo := tmp_path / "a.png")
    tagger = Tagger.load(STORED / "format-1")
    [result] = tagger.tag(photo)
    assert result.scores == pytest.approx(
        {"red": 0.9106, "green": 0.0949, "blue": 0.9056}, abs=1e-4
    )
    assert list(result.tags) == list(tagger.tag(photo, precision=0.8)[0].tags) == ["red", "blue"]
    with pytest.raises(TagsmithError, match=r"has shown up to 0\.9"):
        tagger.tag(photo, precision=0.95)
