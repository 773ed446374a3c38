"""A RAW file and its JPEG are one photo, and each gets the sidecar that its manager reads."""

import json

import pytest
from helpers import STORED, exiftool, picture
from photo_managers import FIELDS, darktable, fields_of
from PIL import Image
from typer.testing import CliRunner

from benchmarks.dng import write_dng
from tagsmith.cli import app
from tagsmith.project.finishing import Finishing


@pytest.fixture
def photos(tmp_path):
    scene = Image.open(picture(tmp_path / "shoot/a.jpg", size=(96, 64)))
    write_dng(tmp_path / "shoot/a.dng", scene, scene)
    return tmp_path / "shoot"


def run(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)))
    assert result.exit_code == 0, result.stderr or result.exception
    return result


def tag(photos, *options):
    model = ("--model", STORED / "format-1", "--top", 2, "--format", "jsonl")
    result = run("tag", photos, *model, *options)
    return list(map(json.loads, result.stdout.splitlines())), result.stderr


def sidecars(photos):
    return {path.name: fields_of(path)["Subject"] for path in photos.glob("*.xmp")}


def test_both_get_sidecars_and_untag_removes_them(photos):
    (photos / "film.mp4").touch()
    before = {path: path.read_bytes() for path in photos.iterdir()}
    [row], said = tag(photos, "--xmp")
    assert row["path"] == str(photos / "a.jpg")
    assert "Left out 1 video." in said
    assert "Tagged 1 of 1 images" in said
    assert sidecars(photos) == dict.fromkeys(
        ["a.jpg.xmp", "a.dng.xmp", "a.xmp"], sorted(row["tags"])
    )
    run("untag", photos)
    assert {path: path.read_bytes() for path in photos.iterdir()} == before


@pytest.mark.parametrize("name", ["a.xmp", "a.dng.xmp"])
def test_a_raw_file_that_has_a_sidecar_gets_no_other(photos, name):
    exiftool("-XMP:Subject=Ann", "-XMP:Rating=4", photos / name)
    [row], _ = tag(photos, "--xmp")
    assert sidecars(photos) == {
        name: sorted(["Ann", *row["tags"]]),
        "a.jpg.xmp": sorted(row["tags"]),
    }
    assert fields_of(photos / name)["Rating"] == 4


@pytest.mark.parametrize("name", ["a.xmp", "a.dng.xmp", "a.jpg.xmp"])
def test_a_tag_deleted_from_one_sidecar_leaves_them_all(photos, name):
    [row], _ = tag(photos, "--xmp")
    deleted, kept = row["tags"]
    exiftool(*(f"-XMP:{field}-={deleted}" for field in FIELDS), photos / name)
    for _ in range(2):
        tag(photos, "--xmp")
        assert list(sidecars(photos).values()) == [[kept]] * 3


def test_the_short_name_is_the_originals_and_not_its_dngs(photos):
    (photos / "a.NEF").write_bytes((photos / "a.dng").read_bytes())
    exiftool("-XMP:Rating=4", photos / "a.xmp")
    tag(photos, "--xmp")
    assert set(sidecars(photos)) == {"a.xmp", "a.dng.xmp", "a.jpg.xmp"}


@pytest.mark.parametrize(
    ("pattern", "written"), [("*.dng", {"a.jpg.xmp"}), ("*.jpg", {"a.xmp", "a.dng.xmp"})]
)
def test_an_excluded_twin_is_left_alone(photos, pattern, written):
    _, said = tag(photos, "--xmp", "--exclude", pattern)
    assert set(sidecars(photos)) == written
    assert "Left out 1 excluded file." in said


def test_embedding_never_changes_the_raw_file(photos):
    before = (photos / "a.dng").read_bytes()
    [row], _ = tag(photos, "--embed")
    assert fields_of(photos / "a.jpg")["Subject"] == sorted(row["tags"])
    assert set(sidecars(photos)) == {"a.xmp", "a.dng.xmp"}
    assert (photos / "a.dng").read_bytes() == before


def test_finishing_a_review_writes_to_both_and_undoes_it(make_project, tmp_path):
    scene = Image.open(jpeg := tmp_path / "photos/scene-000.jpg")
    write_dng(jpeg.with_suffix(".dng"), scene, scene)
    project = make_project()
    project.answer("owl", {jpeg: True})
    project.train().save(project.workspace().best)
    finishing = Finishing(project.workspace())
    [*finishing.preview(), *finishing.write()]
    written = list(jpeg.parent.glob("scene-000.*xmp"))
    assert ["owl" in fields_of(path)["Subject"] for path in written] == [True] * 3
    list(finishing.unwrite())
    assert not any(path.exists() for path in written)


@pytest.mark.slow
def test_darktable_shows_a_raw_files_tags(photos):
    [row], _ = tag(photos, "--xmp")
    assert set(darktable(photos / "a.dng")["Subject"]) >= set(row["tags"])
