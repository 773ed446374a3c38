import os

import pytest
from helpers import exiftool, picture
from PIL import Image

from benchmarks.dng import write_dng
from tagsmith.photos.walking import Finder


def touch(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()


def found(folder, finder):
    return [os.path.relpath(path, folder) for path in finder.photos(folder)]


def test_bins_and_catalogues_are_not_photos_and_all_that_is_left_out_is_counted(tmp_path):
    folders = ("@Recycle", "a/@eaDir", "Cat Previews.lrdata/0", "Old.PhotosLibrary/originals")
    touch(tmp_path, *(f"{folder}/b.jpg" for folder in folders))
    touch(tmp_path, "a/c.CR3", "a/c.xmp", "d.jxl", "d.MOV", "e.mp4", "f.psd", "Thumbs.db", ".g.jpg")
    assert found(tmp_path, finder := Finder()) == ["a/c.CR3", "d.jxl"]
    assert str(finder.left_out) == (
        "2 videos, 1 file of another kind (.psd), 4 folders of previews or deleted files "
        "(@Recycle, @eaDir, Cat Previews.lrdata and 1 more)"
    )


def test_a_catalogue_is_read_when_it_is_named(tmp_path):
    touch(tmp_path, "Old.photoslibrary/originals/a.jpg")
    assert found(tmp_path / "Old.photoslibrary", Finder()) == ["originals/a.jpg"]


FILES = ["2019/[old]/a.jpg", "2019/Exports/b.jpg", "2019/c.PNG", "Exports/d.jpg", "é.jpg"]


@pytest.mark.parametrize(
    ("pattern", "gone"),
    [
        ("*.png", [2]),
        ("exports", [1, 3]),
        ("exports/", [1, 3]),
        ("/Exports", [3]),
        ("**/Exports/**", [1, 3]),
        ("2019/exports", [1]),
        ("2019\\Exports", [1]),
        ("2019/*.jpg", []),
        ("2019/**/*.jpg", [0, 1]),
        ("[old]", [0]),
        ("e\N{COMBINING ACUTE ACCENT}.jpg", [4]),
        ("photos/Exports", [3]),
        ("./photos/2019/", [0, 1, 2]),
        ("{here}/photos/Exports", [3]),
        ("{here}/photos/*.jpg", [4]),
        ("photos", []),
        ("", []),
    ],
)
def test_patterns_and_paths_to_exclude(tmp_path, monkeypatch, pattern, gone):
    touch(tmp_path / "photos", *FILES)
    monkeypatch.chdir(tmp_path)
    kept = found(tmp_path / "photos", Finder([pattern.format(here=tmp_path)]))
    assert set(FILES) - set(kept) == {FILES[number] for number in gone}


def test_files_that_a_shell_named_are_excluded_and_paired_too(tmp_path):
    touch(tmp_path, *(names := ["a.NEF", "a.jpg", "b.png", "c/d.jpg"]))
    finder = Finder(["*.png", "c"])
    paths = [tmp_path / name.split("/")[0] for name in names]
    assert list(finder.photos(paths)) == [str(tmp_path / "a.jpg")]
    assert str(finder.left_out) == "1 excluded folder, 1 excluded file"


@pytest.mark.parametrize(
    ("files", "exclude", "twins"),
    [
        ("a.CR2 a.b.jpg a.jpg a.png", [], {"a.jpg": ["a.CR2"], "a.b.jpg": [], "a.png": []}),
        ("a.CR3 a.HIF", [], {"a.HIF": ["a.CR3"]}),
        ("a.NEF a.dng a.heic a.jpg", [], {"a.jpg": ["a.NEF", "a.dng"], "a.heic": []}),
        ("a.NEF a.dng", [], {"a.NEF": ["a.dng"]}),
        ("a.NEF b/a.jpg", [], {"a.NEF": [], "b/a.jpg": []}),
        ("a.NEF a.jpg", ["*.jpg"], {"a.NEF": []}),
        ("a.NEF a.jpg", ["*.nef"], {"a.jpg": []}),
    ],
)
def test_a_jpeg_stands_for_the_raw_files_of_its_name(tmp_path, monkeypatch, files, exclude, twins):
    touch(tmp_path, *files.split())
    monkeypatch.chdir(tmp_path)
    finder = Finder(exclude)
    listed = {path: finder.twins.get(path, []) for path in list(finder.photos("."))}
    assert {os.path.relpath(k): list(map(os.path.relpath, v)) for k, v in listed.items()} == twins


@pytest.mark.parametrize(("year", "photos"), [(2020, ["a.jpg"]), (2011, ["a.dng", "a.jpg"])])
def test_but_not_for_one_that_was_taken_at_another_time(tmp_path, year, photos):
    exiftool(f"-DateTimeOriginal={year}:05:17 10:00:00", jpeg := picture(tmp_path / "a.jpg"))
    write_dng(tmp_path / "a.dng", Image.open(jpeg), taken="2020:05:17 10:00:00")
    assert found(tmp_path, Finder()) == photos
