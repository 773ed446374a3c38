"""Several label files at once, and files that aren't Unicode."""

import json

import pytest
from helpers import TAGSMITH, picture, run

from tagsmith import Project, TagsmithError
from tagsmith.core.text import decode
from tagsmith.labels.options import LabelOptions
from tagsmith.labels.reading import read_labels
from tagsmith.project.encodings import with_encodings_kept

Y, N, U = 1, 0, -1
POLISH = ["koń", "łąka", "żaglówka", "śnieg", "góry", "źrebię", "słońce"]


@pytest.fixture
def folder(tmp_path):
    for number, name in enumerate("abc"):
        picture(tmp_path / f"photos/{name}.jpg", number)
    return tmp_path


def init(folder, *files):
    options = [word for name in files for word in ("--labels", name)]
    said = run(folder, *TAGSMITH, "init", "p", "--images", "photos", "--preset", "fast", *options)
    return Project.open(folder / "p"), said.stdout


def write(folder, **tables):
    for name, table in tables.items():
        (folder / f"{name}.csv").write_text(table.replace(" ", "\n"))
    return [folder / f"{name}.csv" for name in tables]


def test_each_file_says_no_only_of_its_own_photos_and_words(folder):
    write(folder, one="image,cat,dog a,1,0 b,0,1", two="image,dog,owl b,0,1 c,1,0")
    project, _ = init(folder, "one.csv", "two.csv")
    assert project.manifest().targets().tolist() == [[Y, N, U], [N, Y, Y], [U, Y, N]]
    write(folder, two="image,tags b,owl c,cat")
    assert project.manifest().targets().tolist() == [[Y, N, U], [N, Y, Y], [Y, U, U]]


def test_files_of_two_formats_are_both_read(folder):
    write(folder, one="image,tags a,cat b,cat")
    (folder / "two.xml").write_text(
        '<annotations><image name="b.jpg"><tag label="dog"/></image></annotations>'
    )
    files = ["--labels", "one.csv", "--labels", "two.xml"]
    said = json.loads(
        run(folder, *TAGSMITH, "inspect", "--images", "photos", *files, "--json").stdout
    )
    assert (said["images"], said["problems"]) == ({"a.jpg": ["cat"], "b.jpg": ["cat", "dog"]}, [])
    project, _ = init(folder, "one.csv", "two.xml")
    assert project.manifest().targets().tolist() == [[Y, U], [Y, Y], [U, U]]


def test_files_that_disagree(folder):
    files = write(folder, one="image,tags,split a,cat,train", two="image,tag,present a,cat,0")
    assert [p.kind for p in read_labels(folder / "photos", files, LabelOptions()).problems] == [
        "conflict"
    ]
    write(folder, two="image,tags,split b,cat,test")
    entries = read_labels(folder / "photos", files, LabelOptions()).entries
    assert [entry.split for entry in entries] == ["train", "test"]
    write(folder, two="image,tags,split a,cat,test")
    with pytest.raises(TagsmithError, match="in two splits"):
        read_labels(folder / "photos", files, LabelOptions())


def save(folder, words, encoding):
    table = f"image,tags\r\na.jpg,{'; '.join(words)}\r\nb.jpg,{words[0]}\r\n"
    (folder / "labels.csv").write_bytes(table.encode(encoding))
    return folder / "labels.csv"


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp1250", POLISH),
        ("cp1250", ["kůň", "řeka", "věž", "náměstí", "město"]),
        ("cp1251", ["кошка", "собака"]),
        ("cp1252", ["Straße", "Bäume", "Brücke"]),
        ("mac-roman", ["église", "rivière", "château", "forêt", "été"]),
        ("cp932", ["さくら", "神社", "電車"]),
    ],
)
def test_text_as_excel_saves_it(folder, encoding, words):
    said = read_labels(folder / "photos", save(folder, words, encoding), LabelOptions())
    assert (said.entries[0].labels, said.code_pages) == (words, [encoding])


def test_a_named_encoding_is_used_unless_the_file_is_unicode(folder):
    def read(saved_as, named):
        file = save(folder, ["café", "öl"], saved_as)
        return read_labels(folder / "photos", file, LabelOptions(encoding=named)).entries[0].labels

    assert read("cp850", "cp850") == read("utf-8", "cp850") == ["café", "öl"]
    with pytest.raises(TagsmithError, match=r"'klingon'.*--encoding"):
        read("cp850", "klingon")


def test_the_guess_is_shown_and_init_keeps_to_it(folder):
    save(folder, POLISH, "cp1250")
    command = [*TAGSMITH, "inspect", "--images", "photos", "--labels", "labels.csv"]
    project, said_by_init = init(folder, "labels.csv")
    for said in (
        run(folder, *command).stdout,
        run(folder, *command, "--json").stderr,
        said_by_init,
    ):
        [line] = [line for line in said.splitlines() if line.startswith("Encoding: cp1250")]
        assert all(word in line for word in POLISH)
    save(folder, ["kőr"], "cp1250")  # alone, it could as well be the Western kõr
    assert project.manifest().vocabulary == ["kőr"]
    save(folder, POLISH, "utf-8")
    assert "Encoding" not in run(folder, *command).stdout


def test_an_upgraded_project_keeps_reading_western_text_as_it_did(folder):
    project = Project.create(folder / "p", folder / "photos", save(folder, ["kõr"], "utf-8"))
    params = project.folder / "params.yaml"
    assert with_encodings_kept(project.folder, params.read_text()) == params.read_text()
    western = [word.encode("cp1250").decode("cp1252") for word in POLISH]
    save(folder, western, "cp1252")
    assert set(project.manifest().vocabulary) == set(POLISH)
    params.write_text(with_encodings_kept(project.folder, params.read_text()))
    assert set(project.manifest().vocabulary) == set(western)


@pytest.mark.parametrize(
    ("word", "encoding"),
    [("Tromsø", "cp1252"), ("rivière", "cp1252"), ("γέφυρα", "cp1253"), ("Москва", "cp1251")],
)
def test_one_old_keyword(word, encoding):
    assert decode(word.encode(encoding), "a keyword") == word
