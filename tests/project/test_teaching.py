import json
import shutil

import numpy as np
import pytest
from helpers import TAGSMITH, editing_params, exiftool, run
from photo_managers import FIELDS, fields_of, sidecar

from tagsmith import Project, TagsmithError
from tagsmith.datasets.demo import scene
from tagsmith.evaluation.audit import audit

WORDS = {f"scene-{number:03}.jpg": scene(number)[1] for number in range(60)}


def said(project, word):
    manifest = project.manifest()
    cells = manifest.targets()[:, manifest.vocabulary.index(word)]
    return {name: bool(cell) for name, cell in zip(manifest.ids, cells, strict=True) if cell >= 0}


def teach(project, word, count):
    answers = {photo: word in WORDS[photo.name] for photo in project.questions(word, count)}
    project.answer(word, answers)
    return answers


def test_a_word_is_taught_from_nothing_by_answers(make_project):
    project = make_project(None)
    rounds = [teach(project, "night", 12) for _ in range(3)]
    assert len(set().union(*rounds)) == 36
    images, labels = zip(*map(scene, range(100, 160)), strict=True)
    tagger = Project.open(project.folder).train()
    figures = tagger.evaluate(images, labels, unlisted="no")["words"]["night"]
    assert min(figures["precision"], figures["recall"]) > 0.8
    record = tagger.bundle.words["night"]
    assert record.yes + record.no == 36
    assert record.precision.low <= figures["precision"] <= record.precision.high


def test_questions_in_memory_are_those_of_a_project_opened_anew(make_project):
    project = make_project(None, words="night")
    teach(project, "Night", 12)
    other = Project.open(project.folder)
    assert project.questions("night", 10) == other.questions("night", 10)
    answered = teach(other, "night", 10)
    assert not answered.keys() & set(project.questions("night", 60))


def test_test_photos_are_never_asked_about(make_project):
    project = make_project()
    tested = set(project.manifest().only("test").ids)
    assert tested
    assert {photo.name for photo in project.questions("owl", 60)}.isdisjoint(tested)


def test_the_latest_answer_wins_and_can_be_taken_back(make_project, tmp_path, monkeypatch):
    project, name = make_project({"scene-000.jpg": ["cat"]}), "scene-000.jpg"
    monkeypatch.chdir(tmp_path)
    project.questions("cat")
    project.answer("cat", {name: False, "photos/scene-001.jpg": np.True_})
    assert said(project, "cat") == {name: False, "scene-001.jpg": True}
    project.answer("CAT ", {tmp_path / "photos" / name: None, "scene-001.jpg": None})
    assert said(project, "cat") == {name: True}
    assert tmp_path / "photos/scene-001.jpg" in project.questions("cat", 60)
    [file] = (project.folder / "answers/images").iterdir()
    assert len(file.read_text().splitlines()) == 4
    assert str(tmp_path) not in file.read_text()


def test_answers_from_two_clones_merge_in_git_and_the_later_wins(make_project, tmp_path):
    def git(project, *arguments):
        run(project.folder, "git", "-c", "user.name=a", "-c", "user.email=a@b.c", *arguments)

    def commit(project):
        git(project, "add", "answers")
        git(project, "commit", "-m", "Answer")

    ours = make_project(None)
    git(ours, "commit", "--allow-empty", "-am", "Start")
    theirs = Project.open(shutil.copytree(ours.folder, tmp_path / "clone", symlinks=True))
    ours.answer("cat", {"scene-000.jpg": True, "scene-001.jpg": True})
    theirs.answer("cat", {"scene-001.jpg": False, "scene-002.jpg": True})
    commit(ours), commit(theirs)
    git(ours, "pull", "--no-rebase", "--no-edit", theirs.folder)
    assert list(said(ours, "cat").values()) == [True, False, True]


def test_an_answer_outdates_one_from_a_clock_that_runs_ahead_or_a_line_cut_short(make_project):
    project = make_project(None)
    project.answer("cat", {"scene-000.jpg": True})
    [file] = (project.folder / "answers/images").iterdir()
    ahead = json.loads(file.read_text()) | {"time": "2999-01-01T00:00:00.000000+00:00"}
    file.with_name("other.jsonl").write_text(json.dumps(ahead) + "\r\n")
    file.write_text(file.read_text() + '{"word": "cat", "app')
    project.answer("cat", {"scene-000.jpg": False})
    assert said(project, "cat") == {"scene-000.jpg": False}


@pytest.mark.parametrize(
    ("word", "answers", "message"),
    [
        ("cat", {"scene-001.jpg": "no"}, "give True, False or None"),
        ("cat", {"scene-001.jpg": float("nan")}, "give True, False or None"),
        ("cat", {"absent.jpg": True}, "not among the photos"),
        ("cat", {"../tags.csv": True}, "not among the photos"),
        (" ", {}, "not a word"),
    ],
)
def test_a_bad_answer_saves_none(make_project, word, answers, message):
    project = make_project(None)
    with pytest.raises(TagsmithError, match=message):
        project.answer(word, {"scene-000.jpg": True} | answers)
    assert not list(project.folder.glob("answers/*/*"))


def test_a_taught_word_outlasts_min_count_and_follows_synonyms(make_project):
    project = make_project()
    with editing_params(project.folder) as params:
        params["datasets"]["images"] |= {"min_count": 5, "synonyms": {"barn owl": "owl"}}
    project.answer("barn owl", {"scene-000.jpg": False})
    assert said(project, "owl") == {"scene-000.jpg": False}


def test_a_suggestion_that_was_answered_does_not_return(make_project):
    project = make_project(unlisted="no")
    manifest = project.manifest()
    scores = np.where(manifest.targets() == 1, 0.99, 0.01)
    scores[:2] = 1 - scores[:2]
    first, *others = audit(manifest, scores).to_dict("records")
    project.answer(first["label"], {first["image"]: first["suggestion"] == "remove"})
    again = audit(project.manifest(), scores)
    assert {*zip(again["image"], again["label"], strict=True)} == {
        (o["image"], o["label"]) for o in others
    }


def test_a_word_that_cannot_be_learned_is_never_written(make_project, tmp_path):
    project = make_project(words="Aunt Mary")
    tagger = project.train()
    assert "no example" in tagger.withheld["Aunt Mary"]
    given = {word for result in tagger.tag(tmp_path / "photos", top=99) for word in result.tags}
    assert given == set(tagger.vocabulary) - set(tagger.withheld)


def test_mending_tags_in_a_photo_manager_keeps_the_right_ones(make_project, tmp_path):
    photos, times = tmp_path / "photos", {"night", "water", "grass", "desert"}
    for word in times:
        named = [photos / name for name, words in list(WORDS.items())[:30] if word in words]
        exiftool(f"-XMP:Subject+={word}", *named)
    project = make_project(None)

    def tag():
        project.train().save(tmp_path / "model")
        run(tmp_path, *TAGSMITH, "tag", photos, "--model", "model", "--xmp")
        written = json.loads(exiftool("-json", "-Subject", "-ext", "xmp", photos))
        return {
            (row["SourceFile"].split("/")[-1].removesuffix(".xmp"), word)
            for row in written
            for word in np.atleast_1d(row.get("Subject", [])).tolist()
        }

    right = {(name, word) for name, word in tag() if word in WORDS[name] and name > "scene-029.jpg"}
    assert len(right) >= 20
    deleted, (mended, _) = min(right), max(right)
    exiftool(*(f"-XMP:{field}-={deleted[1]}" for field in FIELDS), sidecar(photos / deleted[0]))
    exiftool("-XMP:Subject+=holiday", sidecar(photos / mended))
    after = tag()
    assert said(project, deleted[1])[deleted[0]] is False
    assert deleted not in after
    assert len(right - after) <= 3
    assert {"holiday", *(w for name, w in right if name == mended)} <= {
        *fields_of(sidecar(photos / mended))["Subject"]
    }
