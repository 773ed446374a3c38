"""A keyword is one word that remembers its place."""

import pytest
from helpers import exiftool, picture

from tagsmith.core.manifest import Manifest
from tagsmith.labels.options import LabelOptions
from tagsmith.labels.reading import read_labels
from tagsmith.labels.tree import Tree
from tagsmith.labels.vocabulary import Spelling, unify
from tagsmith.project.wording import rewording

OSLO, COUNTRY, BIRD = "Places|Norway|Oslo", "Places|Turkey", "Animals|Birds|Turkey"


def places(labels, synonyms):
    spelling = Spelling(labels, synonyms, Tree([*labels, *filter(None, synonyms.values())]))
    words = spelling.of_all(labels)
    return {word: "|".join(spelling.places(words).get(word, [])) for word in words}


@pytest.mark.parametrize(
    ("labels", "synonyms", "expected"),
    [
        ([OSLO, "places | norway | Oslo", OSLO, "oslo"], {}, {"Oslo": OSLO}),
        ([COUNTRY, BIRD], {}, {COUNTRY: COUNTRY, BIRD: BIRD}),
        ([COUNTRY, BIRD, "Turkey"], {}, {COUNTRY: COUNTRY, BIRD: BIRD, "Turkey": ""}),
        ([COUNTRY, BIRD, BIRD], {COUNTRY: "Turkey", BIRD: "Turkey"}, {"Turkey": BIRD}),
        ([COUNTRY, BIRD], {COUNTRY: BIRD}, {BIRD: BIRD}),
        ([COUNTRY, BIRD], {COUNTRY: "Türkiye", BIRD: None}, {"Türkiye": "Places|Türkiye"}),
        ([OSLO], {"Oslo": "Kristiania"}, {"Kristiania": "Places|Norway|Kristiania"}),
        (["Oslo"], {"Oslo": OSLO}, {"Oslo": OSLO}),
        (["Pets|puppy", "dog"], {"puppy": "dog"}, {"dog": ""}),
        (["Young|puppy", "Young|puppy", "Pets|dog"], {"puppy": "dog"}, {"dog": "Pets|dog"}),
        (["C|", "|"], {}, {"C|": "", "|": ""}),
    ],
)
def test_words_and_their_places(labels, synonyms, expected):
    assert places(labels, synonyms) == expected


def test_a_name_outlasts_namesakes_and_moves():
    names = Tree([COUNTRY]).names
    names = Tree([BIRD, BIRD, COUNTRY], names).names
    assert names == {COUNTRY: "Turkey", BIRD: BIRD}
    moved = Tree(["Food|Turkey", "Animals|Turkey", "Places|Asia|Turkey"], names)
    assert list(map(moved.name, moved.paths)) == ["Food|Turkey", BIRD, "Turkey"]


@pytest.mark.parametrize(
    ("places", "labels", "words"),
    [
        ({"Turkey": ["Places", "Turkey"]}, [BIRD, COUNTRY], [BIRD, "Turkey"]),
        ({"Turkey": ["Places", "Turkey"]}, ["Orte|turkey"], ["Turkey"]),
        ({}, [BIRD, COUNTRY], ["Turkey", "Turkey"]),
    ],
)
def test_other_labels_find_a_models_words(places, labels, words):
    assert list(map(Spelling.among(["Turkey"], places, labels=labels), labels)) == words


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"XPKeywords": ["beach;dog"]}, ["beach", "dog"]),
        ({"Subject": ["Places", "Norway", "Oslo"], "HierarchicalSubject": [OSLO]}, ["Oslo"]),
        ({"HierarchicalSubject": ["Places", "Places|Norway", OSLO]}, ["Oslo"]),
        ({"HierarchicalSubject": ["Places|Norway", OSLO]}, ["Norway", "Oslo"]),
        ({"Subject": [OSLO]}, ["Oslo"]),
        (
            {"TagsList": ["tree", "_Digikam_Internal_Tags_/Need Resolving", "People/Unknown"]},
            ["tree"],
        ),
        ({"Subject": ["darktable", "jpg"], "HierarchicalSubject": ["darktable|format|jpg"]}, []),
        ({"HierarchicalSubject": ["darktable|printed", "Fabrics|printed"]}, ["printed"]),
        ({"Subject": ["geotagged", "geo:lat=59.9", "fjord"]}, ["fjord"]),
        ({"Subject": ["black/white", "Paris, Texas"]}, ["Paris, Texas", "black/white"]),
    ],
)
@pytest.mark.parametrize("suffix", ["", ".xmp"])
def test_only_what_a_person_chose_is_a_word(tmp_path, fields, words, suffix):
    photo = picture(tmp_path / "a.jpg")
    target = photo if "XPKeywords" in fields else f"{photo}{suffix}"
    exiftool(*(f"-{name}={value}" for name, values in fields.items() for value in values), target)
    unify(said := read_labels(tmp_path, None, LabelOptions()), {})
    assert [word for entry in said.entries for word in entry.labels] == words


def keyword(folder, path, *numbers):
    exiftool(f"-HierarchicalSubject={path}", *(folder / f"scene-{n:03}.jpg" for n in numbers))


def yeses(project):
    rows = project.manifest().images[["id", "labels"]].values
    return {int(name[6:9]): list(words) for name, words in rows if len(words)}


def test_a_place_travels_to_the_manifest_and_the_bundle(make_project, tmp_path):
    for number, path in enumerate((OSLO, COUNTRY, BIRD)):
        keyword(tmp_path / "photos", path, *range(number, 18, 3))
    project = make_project(None, words="Things|Boat")
    project.manifest().save(tmp_path / "manifest.parquet")
    manifest = Manifest.load(tmp_path / "manifest.parquet")
    assert manifest.vocabulary == [BIRD, "Oslo", COUNTRY, "Boat"]
    assert manifest.meanings == ["Turkey", "Oslo", "Turkey", "Boat"]
    paths = list(map("|".join, project.train().bundle.places.values()))
    assert paths == [BIRD, OSLO, COUNTRY, "Things|Boat"]
    assert project.questions(OSLO) == project.questions("oslo")


def test_answers_and_names_stay_with_their_word_as_the_tree_changes(make_project, tmp_path):
    keyword(photos := tmp_path / "photos", COUNTRY, 0)
    (project := make_project(None)).manifest()
    project.answer("Turkey", {"scene-001.jpg": True})
    keyword(photos, BIRD, 2, 3)
    keyword(photos, "Places|Asia|Turkey", 0)
    with rewording(project.workspace()) as wording:
        wording.rename("Turkey", "Türkiye")
    assert yeses(project) == {0: ["Türkiye"], 1: ["Türkiye"], 2: [BIRD], 3: [BIRD]}
    assert project.manifest().places["Türkiye"] == ["Places", "Asia", "Türkiye"]


@pytest.mark.parametrize("said_in", ["answers", "corrections"])
def test_namesakes_that_an_earlier_release_was_taught_as_one_stay_one(
    make_project, tmp_path, said_in
):
    keyword(tmp_path / "photos", COUNTRY, 0)
    keyword(tmp_path / "photos", BIRD, 1)
    project = make_project(None)
    if said_in == "answers":
        project.answer("Turkey", {"scene-002.jpg": True})
    else:
        (folder := project.workspace().corrections).mkdir(parents=True)
        (folder / "a.csv").write_text("image,label,suggestion,apply\nscene-002.jpg,Turkey,add,yes")
    assert yeses(project) == {0: ["Turkey"], 1: ["Turkey"], 2: ["Turkey"]}
    with rewording(project.workspace()) as wording:
        wording.rename(BIRD, "wild turkey")
    assert yeses(project) == {0: ["Turkey"], 1: ["wild turkey"], 2: ["Turkey"]}


def test_a_search_finds_a_word_by_its_name_or_its_path(make_project, tmp_path):
    keyword(photos := tmp_path / "photos", OSLO, *range(6))
    keyword(photos, BIRD, *range(6, 12))
    tagger = make_project(None).train()
    assert (
        tagger.search(photos, OSLO) == tagger.search(photos, "oslo") != tagger.search(photos, BIRD)
    )
