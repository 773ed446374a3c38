"""Projects on RAW files and their JPEGs, and on several folders."""

import json
import shutil

import pytest
from helpers import exiftool, picture
from PIL import Image
from typer.testing import CliRunner

from benchmarks.dng import write_dng
from tagsmith import Project, TagsmithError
from tagsmith.cli import app


def shoot(folder, name, seed):
    scene = Image.open(picture(folder / f"{name}.jpg", seed, size=(96, 64)))
    write_dng(folder / f"{name}.dng", scene, scene)


def known(project):
    """By path, each photo's split and labels."""
    return {
        row.path: (row.split, list(row.labels)) for row in project.manifest().images.itertuples()
    }


def inspect(*arguments):
    result = CliRunner().invoke(app, ["inspect", *map(str, arguments), "--json"])
    assert result.exit_code == 0, result.exception
    said = json.loads(result.stdout)
    assert said["problems"] == []
    return said["images"], result.stderr


@pytest.mark.parametrize("listed_as", ["jpg", "dng"])
@pytest.mark.parametrize("traveller", ["jpg", "dng"])
def test_labels_answers_and_splits_stay_while_a_twin_goes_and_comes_and_both_are_renamed(
    tmp_path, listed_as, traveller
):
    photos, away = tmp_path / "photos", tmp_path / "away"
    for number in range(20):
        shoot(photos, number, number)
    labels = {f"{n}.{listed_as}": ["odd" if n % 2 else "even"] for n in range(20)}
    project = Project.create(tmp_path / "project", photos, labels, unlisted="no")
    project.answer("mine", {"3.jpg": True, "4.dng": True})

    def by_number():
        return {int(path.strip("xyz.jpgdn")): facts for path, facts in known(project).items()}

    def move(source, pattern, target, prefix):
        target.mkdir(exist_ok=True)
        for file in list(source.glob(pattern)):
            file.rename(target / f"{prefix}{file.name}")

    before = by_number()
    assert list(known(project)) == sorted(f"{n}.jpg" for n in range(20))
    assert [n for n, (_, words) in sorted(before.items()) if "mine" in words] == [3, 4]
    assert {split for split, _ in before.values()} == {"train", "val", "test"}
    move(photos, f"*.{traveller}", away, "x")
    move(photos, "*", photos, "x")
    assert by_number() == before
    move(away, "*", photos, "")
    move(photos, "*", photos, "y")
    assert by_number() == before


def test_a_raw_file_keeps_its_answers_when_it_gets_a_jpeg(tmp_path):
    shoot(photos := tmp_path / "photos", "a", 1)
    (photos / "a.jpg").unlink()
    project = Project.create(tmp_path / "project", photos, words=["dog"])
    project.answer("dog", {"a.dng": True})
    picture(photos / "a.jpg", 1)
    assert known(project) == {"a.jpg": ("train", ["dog"])}


def test_a_photo_has_the_keywords_of_both_its_files(tmp_path):
    shoot(tmp_path, "a", 1)
    exiftool("-XMP:Subject=dog", tmp_path / "a.jpg")
    exiftool("-XMP:Subject=beach", tmp_path / "a.dng")
    exiftool("-XMP:Subject=Ann", tmp_path / "a.xmp")
    assert sorted(inspect("--images", tmp_path)[0]["a.jpg"]) == ["Ann", "beach", "dog"]


@pytest.fixture
def folders(tmp_path):
    names = ("nas/Photos/cat/1", "nas/Photos/private/2", "home/Photos/dog/1", "home/Photos/2")
    for seed, name in enumerate(names):
        picture(tmp_path / f"{name}.jpg", seed)
    (tmp_path / "home/Photos/film.mov").touch()
    return [tmp_path / "nas/Photos", tmp_path / "home/Photos"]


@pytest.mark.parametrize("pattern", ["private", "/private"])
def test_the_names_of_the_folders_given_are_no_labels(folders, pattern):
    images, said = inspect("--images", folders[0], "--images", folders[1], "--exclude", pattern)
    assert images == {"nas/Photos/cat/1.jpg": ["cat"], "home/Photos/dog/1.jpg": ["dog"]}
    assert "Left out: 1 video, 1 excluded folder" in said


def test_a_folder_inside_another_adds_nothing(folders):
    images, _ = inspect("--images", folders[0], "--images", folders[0] / "cat")
    assert list(images) == ["cat/1.jpg", "private/2.jpg"]


def test_the_labels_of_an_excluded_photo_go_nowhere(folders, tmp_path):
    picture(folders[0] / "2.jpg", 9)
    (table := tmp_path / "tags.csv").write_text("image,tags\nprivate/2.jpg,secret\ncat/1.jpg,cat\n")
    images, _ = inspect("--images", folders[0], "--labels", table, "--exclude", "private")
    assert images == {"cat/1.jpg": ["cat"]}


def test_a_project_on_several_folders(folders, tmp_path):
    labels = {folders[0] / "cat/1.jpg": ["cat"], folders[1] / "dog/1.jpg": ["dog"]}
    project = Project.create(tmp_path / "p", folders, labels, exclude=str(folders[0] / "private"))
    project.answer("dog", {folders[1] / "2.jpg": True})
    assert {path: words for path, (_, words) in known(project).items()} == {
        "home/Photos/2.jpg": ["dog"],
        "home/Photos/dog/1.jpg": ["dog"],
        "nas/Photos/cat/1.jpg": ["cat"],
    }
    for name in ("params.yaml", "labels.jsonl"):
        assert str(tmp_path) not in (project.folder / name).read_text()
    shutil.rmtree(tmp_path / "nas")
    with pytest.raises(TagsmithError, match="nas/Photos leads nowhere"):
        project.manifest()


@pytest.mark.slow
def test_excluded_photos_are_not_shared(folders, tmp_path):
    options = ["--images", folders[0], "--images", folders[1], "--exclude", "private"]
    arguments = ["init", tmp_path / "p", *options, "--share-images"]
    assert CliRunner().invoke(app, list(map(str, arguments))).exit_code == 0
    copies = {
        path.relative_to(tmp_path / "p/photos").as_posix()
        for path in tmp_path.glob("p/photos/**/*.jpg")
    }
    assert copies == {"nas/Photos/cat/1.jpg", "home/Photos/dog/1.jpg", "home/Photos/2.jpg"}
    assert set(known(Project.open(tmp_path / "p"))) == copies
