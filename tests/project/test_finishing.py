import pytest
from helpers import exiftool
from photo_managers import FIELDS, fields_of, lightroom_save, sidecar

from tagsmith import TagsmithError
from tagsmith.datasets.demo import scene
from tagsmith.photos.sidecars import write_tags
from tagsmith.project.finishing import Finishing
from tagsmith.project.wording import rewording

NIGHTS = [f"scene-{number:03}.jpg" for number in range(60) if "night" in scene(number)[1]]


@pytest.fixture
def project(make_project):
    project = make_project({f"scene-{n:03}.jpg": scene(n)[1] for n in range(60)}, unlisted="no")
    project.train().save(project.workspace().best)
    return project


def write(project, embed=False):
    finishing = Finishing(project.workspace())
    return [*finishing.preview(), *finishing.write(embed)]


def tags(photo):
    return set(fields_of(sidecar(photo))["Subject"])


def test_written_tags_follow_answers_renames_and_retirements_since_saving(project, tmp_path):
    with rewording(project.workspace()) as wording:
        wording.rename("night", "nuit")
        for word in ("water", "grass", "desert"):
            wording.rename(word, None)
    project.answer("nuit", {NIGHTS[0]: False})
    project.answer("owl", {NIGHTS[0]: True})
    write(project)
    watched = {"night", "nuit", "owl", "water", "grass", "desert"}
    assert [tags(tmp_path / "photos" / name) & watched for name in NIGHTS[:2]] == [
        {"owl"},
        {"nuit"},
    ]


def test_the_later_of_a_deletion_and_a_yes_wins(project, tmp_path):
    photo = tmp_path / "photos" / NIGHTS[0]
    project.answer("night", {photo: True})
    write(project)
    exiftool(*(f"-XMP:{field}-=night" for field in FIELDS), sidecar(photo))
    write(project)
    assert "night" not in tags(photo)
    project.answer("night", {photo: True})
    write(project)
    assert "night" in tags(photo)


def test_tags_are_taken_back_from_photos_that_moved(project, tmp_path):
    write(project)
    photo, moved = tmp_path / "photos" / NIGHTS[0], tmp_path / "photos/moved.jpg"
    photo.rename(moved), sidecar(photo).rename(sidecar(moved))
    list((finishing := Finishing(project.workspace())).unwrite())
    assert not list(photo.parent.glob("*.xmp"))
    assert not finishing.can_unwrite


def test_rewording_undoes_no_earlier_change(make_project):
    project = make_project(None, words="dog, snow, winter, owl")
    with rewording(project.workspace()) as wording:
        wording.rename("dog", "hound"), wording.add("dog")
        wording.rename("snow", "Snow"), wording.rename("winter", "Snow"), wording.restore("winter")
        wording.rename("owl", "bird"), wording.rename("bird", None)
        with pytest.raises(TagsmithError, match="is retired"):
            wording.rename("winter", "owl")
    assert project.manifest().vocabulary == ["hound", "Snow", "winter"]
    with rewording(project.workspace()) as wording:
        wording.add("owl"), wording.rename("hound", "dog")
    assert project.manifest().vocabulary == ["dog", "Snow", "winter", "bird"]


def test_tags_are_embedded_in_their_tree_and_taken_back(project, tmp_path):
    with rewording(project.workspace()) as wording:
        wording.rename("night", "Time|night")
    photo, finishing = tmp_path / "photos" / NIGHTS[0], Finishing(project.workspace())
    original = photo.read_bytes()
    write(project, embed=True)
    assert "Time|night" in fields_of(photo)["HierarchicalSubject"]
    assert not list(photo.parent.glob("*.xmp"))
    list(finishing.unwrite())
    assert photo.read_bytes() == original

    write(project, embed=True)
    lightroom_save(photo, delete=["Time|night"])
    assert "night" in project.manifest().select(NIGHTS[:1]).images["denied"][0]
    for said in (None, True):
        project.answer("night", {photo: said})
        write(project, embed=True)
        assert ("night" in fields_of(photo)["Subject"]) == bool(said)


def test_a_deleted_tag_is_a_no_unless_its_branch_was_moved(make_project, tmp_path):
    deleted, moved = (tmp_path / "photos" / name for name in NIGHTS[:2])
    exiftool("-HierarchicalSubject=Pets|cat", tmp_path / "photos" / NIGHTS[2])
    (project := make_project(None)).manifest()
    for photo in (deleted, moved):
        write_tags(photo, [("Pets", "cat")])
    exiftool("-HierarchicalSubject=", sidecar(deleted))
    exiftool("-HierarchicalSubject=Animals|cat", "-TagsList=Animals/cat", sidecar(moved))
    exiftool("-HierarchicalSubject=Animals|cat", tmp_path / "photos" / NIGHTS[2])
    assert project.manifest().select(NIGHTS[:3]).targets().tolist() == [[0], [1], [1]]


def test_a_word_can_go_back_to_its_name_in_another_place(make_project):
    project = make_project(None, words="Pets|dog")
    for word, name in (("dog", "hound"), ("hound", "Animals|dog")):
        with rewording(project.workspace()) as wording:
            wording.rename(word, name)
    assert list(project.manifest().places.values()) == [["Animals", "dog"]]
