import csv
import json
import unicodedata

import openpyxl
import pytest
from helpers import picture
from hypothesis import given
from hypothesis import strategies as st

from tagsmith import TagsmithError
from tagsmith.labels.collection import collect
from tagsmith.labels.options import LabelOptions
from tagsmith.labels.reading import read_labels

RIGHT = {"a.jpg": ["café", "dog"], "b.jpg": ["dog"], "sub/c.PNG": []}
CLEAN = "image,tags\na.jpg,café; dog\nb.jpg,dog\nsub/c.PNG,\n"


@pytest.fixture(scope="module")
def photos(tmp_path_factory):
    folder = tmp_path_factory.mktemp("photos")
    for number, name in enumerate([*RIGHT, "unlisted.jpg"]):
        picture(folder / name, number)
    return folder


@pytest.fixture
def read(photos, tmp_path):
    def read(content, name="labels.csv", synonyms=None, **options):
        path = tmp_path / name
        if content is not None:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        annotations = read_labels(photos, path, LabelOptions(**options))
        annotations = collect(photos, annotations, synonyms or {}).annotations
        read.problems = [(problem.kind, problem.path) for problem in annotations.problems]
        return {entry.image: entry.labels for entry in annotations.entries}

    return read


SAME_AS_CLEAN = {
    "clean": CLEAN,
    "BOM": CLEAN.encode("utf-8-sig"),
    "Windows text": CLEAN.encode("cp1252"),
    "UTF-16 with tabs": CLEAN.replace(",", "\t").encode("utf-16"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "decomposed accents": unicodedata.normalize("NFD", CLEAN),
    "semicolons": 'image;tags\na.jpg;"café; dog"\nb.jpg;dog\nsub/c.PNG;\n',
    "semicolons and commas": "image;tags\na.jpg;café, dog\nb.jpg;dog\nsub/c.PNG;\n",
    "Excel's hint": "sep=,\n" + CLEAN,
    "a title": "My photos, 2024\nExported on Monday\n,\n" + CLEAN,
    "blank rows": CLEAN.replace("\n", "\n\n,\n"),
    "no header": CLEAN.split("\n", 1)[1],
    "an unknown header": CLEAN.replace("image,tags", "Datei,Stichwörter"),
    "backslashes": CLEAN.replace("sub/", "C:\\Users\\me\\photos\\sub\\"),
    "no folders": CLEAN.replace("sub/", ""),
    "no extensions": CLEAN.replace(".jpg", "").replace(".PNG", ""),
    "other case": CLEAN.replace("a.jpg", "A.JPG").replace("b.jpg,dog", "b.jpg,DOG"),
    "spaces": ' image , tags \n a.jpg , "café ;  dog" \nb.jpg ,\u00a0dog\nsub/c.PNG, \n',
    "no quotes": "image,tags\na.jpg,café,dog\nb.jpg,dog\nsub/c.PNG\n",
    "pandas": ",image,tags\n0,a.jpg,\"['café', 'dog']\"\n1,b.jpg,['dog']\n2,sub/c.PNG,[]\n",
    "other columns": "tags,notes,file\ncafé|dog,nice,a.jpg\ndog,,b.jpg\n,old,sub/c.PNG\n",
    "numbered columns": "image,tag 1,tag 2\na.jpg,café,dog\nb.jpg,dog,\nsub/c.PNG,,\n",
    "a row a tag": "image,tag\na.jpg,café\nb.jpg,dog\na.jpg,dog\nsub/c.PNG,\n",
    "blank headers": "image,tags,,date\na.jpg,café,dog,1990\nb.jpg,dog,,\nsub/c.PNG,,,\n",
    "NumPy": "image,tags\na.jpg,['café' 'dog']\nb.jpg,['dog']\nsub/c.PNG,[]\n",
    "objects": 'image\ttags\na.jpg\t[{"name": "café"}, "dog"]\nb.jpg\tdog\nsub/c.PNG\t\n',
    "bare quotes": 'image\ttags\tnotes\na.jpg\tcafé;dog\t"A" b\nb.jpg\tdog\nsub/c.PNG\n',
    "check marks": "image,café,dog\na.jpg,✓,1.00E+00\nb.jpg,,1\nsub/c.PNG,,\n",
    "ticks": "filename, café, dog\na.jpg, 1, 1\nb.jpg, 0, 1\nsub/c.PNG, 0, 0\n",
    "crosses": "photo;café;dog;notes\na.jpg;x;TRUE;nice\nb.jpg;;1,0;\nsub/c.PNG;;FALSE;\n",
}


@pytest.mark.parametrize("form", SAME_AS_CLEAN)
def test_a_table_as_people_save_it_reads_like_a_clean_one(read, form):
    assert read(SAME_AS_CLEAN[form]) == RIGHT
    assert read.problems == []


def test_json_lines(read):
    lines = [json.dumps({"file_name": name, "labels": tags}) for name, tags in RIGHT.items()]
    assert read("\n".join(lines), "labels.jsonl") == RIGHT


def test_excel_with_a_cover_sheet_a_title_and_numbers(read, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["About these photos"])
    sheet = book.create_sheet("Tags")
    for row in (["Title"], [], ["image", "tags"], ["a.jpg", "007"], ["b.jpg", 1984]):
        sheet.append([None, *row])
    book.save(tmp_path / "labels.xlsx")
    assert read(None, "labels.xlsx") == {"a.jpg": ["007"], "b.jpg": ["1984"]}


AWKWARD = ["NA", "None", "no", "007", "Smith, John", "café", "1", "=1+1", "new york", "猫", "it's"]
tag_lists = st.lists(st.lists(st.sampled_from(AWKWARD), unique=True), min_size=2, max_size=2)


@given(
    tag_lists,
    st.sampled_from(",;\t"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.booleans(),
)
def test_awkward_labels_survive(read, tmp_path, lists, delimiter, encoding, row_a_tag):
    expected = dict(zip(RIGHT, [["cat", "dog"], *map(sorted, lists)], strict=True))
    rows = [(name, "; ".join(tags)) for name, tags in expected.items()]
    if row_a_tag:
        rows = [(name, tag) for name, tags in expected.items() for tag in tags or [""]]
    with (tmp_path / "labels.csv").open("w", newline="", encoding=encoding) as file:
        csv.writer(file, delimiter=delimiter).writerows([("image", "tags"), *rows])
    assert read(None) == expected


@pytest.mark.parametrize(
    ("cells", "tags"),
    [
        (["haze primary", "clear primary", "clear haze"], ["haze", "primary"]),
        (["golden retriever", "cat", "dog"], ["golden retriever"]),
        (['"new york, night"', "night", "new york"], ["new york", "night"]),
    ],
)
def test_spaces_separate_tags_only_when_the_words_recur(read, cells, tags):
    rows = [f"{name},{cell}" for name, cell in zip(RIGHT, cells, strict=True)]
    assert read("\n".join(["image,tags", *rows]))["a.jpg"] == tags


@pytest.mark.parametrize(
    ("content", "cause", "option", "tags"),
    [
        ('image,tags\na.jpg,"Smith, John"', "--separator", {"separator": "none"}, ["Smith, John"]),
        ("image,tags\na.jpg,red car", "--separator", {"separator": "space"}, ["car", "red"]),
        ("image,who,where\na.jpg,Ann,Oslo", "--label-column", {"label_columns": ["who"]}, ["Ann"]),
    ],
)
def test_real_ambiguity_names_the_option_that_settles_it(read, content, cause, option, tags):
    with pytest.raises(TagsmithError, match=cause):
        read(content)
    assert read(content, **option) == {"a.jpg": tags}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("image,Motiv,Gescannt,Verkauft\na.jpg,cat,ja,nein", "--label-column"),
        ("image,cat,person\na.jpg,1,2\nb.jpg,0,3", "'2' under 'person'"),
        ("a.jpg,10,11,20,21,cat", "no header .*column 6 holds words"),
        ('image,tags\na.jpg,"cat, dog"\nb.jpg,"dog, bird"\nc,sea; sky', "--separator"),
        ("image,tags,split\na.jpg,x,train\nb.jpg,x,test\nc,x,holdout", "'holdout' is no split"),
        ("cat\ndog\n", "zero-shot"),
        ('image,tags\na.jpg,"cat\nb.jpg,dog\n', "line 2 has a stray or unclosed quote"),
        ("image,cat,dog\na.jpg,1,0\nb.jpg,2,1\nc,0,0", "line 3: '2' under 'cat'"),
        ("image,tags\nx.jpg,cat\ny.jpg,cat\na.jpg,cat", "2 of 3 listed images are missing"),
    ],
)
def test_a_faulty_table_gets_a_message(read, content, message):
    with pytest.raises(TagsmithError, match=message):
        read(content)


def test_missing_and_repeated_entries_are_listed(read):
    labels = read(CLEAN + "gone.jpg,dog\nb.jpg,cat\nsub/a.jpg,wrong folder\n,stray\n")
    assert labels == RIGHT | {"b.jpg": ["cat", "dog"]}
    assert sorted(read.problems) == [
        ("missing", "gone.jpg"),
        ("missing", "labels.csv line 8"),
        ("missing", "sub/a.jpg"),
        ("repeated", "b.jpg"),
    ]


def test_synonyms_merge_chain_and_drop(read):
    assert read(CLEAN, synonyms={"DOG": "hound", "hound": "pet", "café": None})["a.jpg"] == ["pet"]


def test_a_missing_first_image_is_not_taken_for_the_header(read):
    assert read("Title,Keywords\nchurch,tower\na,Jää; säätö\nb,été".encode("cp1252")) == {
        "a.jpg": ["Jää", "säätö"],
        "b.jpg": ["été"],
    }
    assert read.problems == [("missing", "church")]
