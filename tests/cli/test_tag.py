"""`tag --output` never leaves less than it found."""

import shutil

import pytest
from helpers import STORED, picture

from tagsmith import TagsmithError
from tagsmith.cli.tagging import tag
from tagsmith.tagging import scoring, tagger


@pytest.fixture
def tag_to_file(tmp_path, monkeypatch):
    """Tags two folders, and calls `meanwhile` once the first photo is done."""
    for number in range(8):
        picture(tmp_path / f"photos/{number // 4}/{number}.jpg", number)
    monkeypatch.setattr(scoring, "FILES_PER_CORE", 1)
    stream = tagger.Tagger.stream

    def tag_to_file(meanwhile=lambda: None, **options):
        def interrupted(*arguments, **named):
            results = stream(*arguments, **named)
            yield next(results)
            meanwhile()
            yield from results

        monkeypatch.setattr(tagger.Tagger, "stream", interrupted)
        monkeypatch.setattr(scoring, "core_count", lambda: 1)
        tag(
            [str(tmp_path / "photos")], STORED / "format-1", output=tmp_path / "tags.csv", **options
        )

    return tag_to_file


def test_a_folder_that_vanishes_leaves_the_earlier_output(tag_to_file, tmp_path):
    tag_to_file()
    whole = (tmp_path / "tags.csv").read_text()
    with pytest.raises(TagsmithError, match="is gone"):
        tag_to_file(lambda: shutil.rmtree(tmp_path / "photos/1"))
    assert (tmp_path / "tags.csv").read_text() == whole
    assert len(whole.splitlines()) == 9


def test_an_edit_made_during_the_run_is_kept(tag_to_file, tmp_path):
    tag_to_file()
    with pytest.raises(TagsmithError, match="not as tagsmith left it"):
        tag_to_file(lambda: (tmp_path / "tags.csv").write_text("mine"))
    assert (tmp_path / "tags.csv").read_text() == "mine"


def test_a_dry_run_shows_the_tags_and_writes_nothing(tag_to_file, tmp_path, capsys):
    tag_to_file(xmp=True, dry_run=True, top=1)
    assert len(capsys.readouterr().out.splitlines()) == 8
    assert {path.suffix for path in tmp_path.rglob("*.*")} == {".jpg"}
