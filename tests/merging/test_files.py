import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from ruamel.yaml import YAML

from tagsmith.merging.files import merged_file
from tagsmith.merging.values import ClashError, Versions

BASE = "image,tags\na.jpg,cat; sofa\nb.jpg,dog\n"


def merge(base, ours, theirs, name="labels.csv", encoding="utf-8", keep=None):
    contents = Versions(base, ours, theirs).map(lambda text: text.encode(encoding))
    return merged_file(contents, name, keep).decode(encoding)


@pytest.mark.parametrize(
    ("ours", "theirs", "expected"),
    [
        (BASE + "c.jpg,fox\n", BASE + "d.jpg,owl", BASE + "c.jpg,fox\nd.jpg,owl\n"),
        (
            BASE.replace("; sofa", ""),
            BASE.replace("dog", "wolf"),
            "image,tags\na.jpg,cat\nb.jpg,wolf\n",
        ),
        (
            BASE.replace("; sofa", ""),
            BASE.replace("sofa", "sofa; lamp"),
            BASE.replace("sofa", "lamp"),
        ),
        (BASE.replace("b.jpg,dog\n", ""), BASE + "c.jpg,\n", BASE.replace("b.jpg,dog", "c.jpg,")),
        (BASE + "c.jpg,fox\n", BASE + "c.jpg,owl\n", BASE + "c.jpg,fox\nc.jpg,owl\n"),
        (
            BASE + '"c.jpg","two\nlines"\n',
            '"image";"tags"\r\n"a.jpg";"cat; sofa"\r\n"b.jpg";"dog"\r\n"d,e.jpg";"owl"\r\n',
            BASE + '"c.jpg","two\nlines"\n"d,e.jpg",owl\n',
        ),
    ],
    ids=["added", "neighbours", "one cell", "removed", "same photo", "saved again"],
)
def test_a_table_keeps_both_sides_additions_and_removals(ours, theirs, expected):
    assert merge(BASE, ours, theirs) == expected


@given(st.data())
def test_each_photo_gets_the_tags_that_sets_would_give(data):
    tags = st.frozensets(st.sampled_from(["cat", "sailing boat", "Smith, Jo", "é"]))
    sides = [{f"{n}.jpg": data.draw(tags) for n in range(4)} for _ in "bot"]

    def table(side):
        rows = [[photo, "; ".join(sorted(words))] for photo, words in side.items()]
        csv.writer(text := io.StringIO()).writerows([["image", "tags"], ["x.jpg", "a; b"], *rows])
        return text.getvalue()

    rows = list(csv.reader(io.StringIO(merge(*map(table, sides)))))[2:]
    base, ours, theirs = sides
    assert [(photo, set(cell.split("; ")) - {""}) for photo, cell in rows] == [
        (p, (ours[p] & theirs[p]) | ((ours[p] | theirs[p]) - base[p])) for p in base
    ]


def test_a_new_column_is_blank_in_the_rows_that_the_other_side_added():
    base, ours = "image\tcat\na.jpg\t1\n", "image\tdog\tcat\na.jpg\t0\t1\n"
    merged = merge(base, ours, "image\tcat\na.jpg\t0\nb.jpg\t1\n", "labels.tsv")
    assert merged == "image\tdog\tcat\na.jpg\t0\t0\nb.jpg\t\t1\n"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "cp932"])
def test_a_table_keeps_its_encoding(encoding):
    word = "ソフト" if encoding == "cp932" else "café"
    ours, theirs = BASE + f"c.jpg,{word}\n", BASE + f"d.jpg,{word}\n"
    assert merge(BASE, ours, theirs, encoding=encoding) == f"{ours}d.jpg,{word}\n"


def test_two_encodings_are_never_mixed():
    ours, theirs = BASE.replace("image", "imágen").encode(), f"{BASE}c.jpg,é\n".encode("cp1252")
    with pytest.raises(ClashError):
        merged_file(Versions(BASE.encode(), ours, theirs), "labels.csv")


@pytest.mark.parametrize(
    ("name", "base", "ours", "theirs"),
    [
        ("t.csv", "image,cat\na.jpg,\n", "image,cat\na.jpg,1\n", "image,cat\na.jpg,0\n"),
        ("t.csv", BASE, BASE.replace("tags", "words").replace("dog", "x"), BASE + "c.jpg,fox\n"),
        ("coco.json", "[\n1,\n2,\n3\n]", "[\n4,\n1,\n2,\n3\n]", "[\n1,\n2,\n3,\n4\n]"),
        ("t.xlsx", "PK\0a", "PK\0b", "PK\0c"),
        ("params.yaml", "device: auto\n", "device: cpu\n", "device: cuda\n"),
    ],
)
def test_changes_that_cannot_both_stand_wait_for_a_choice(name, base, ours, theirs):
    with pytest.raises(ClashError, match=name):
        merge(base, ours, theirs, name)
    assert [merge(base, ours, theirs, name, keep=k) for k in ("ours", "theirs")] == [ours, theirs]


def test_a_choice_settles_only_what_clashes():
    base, ours = "image,cat\na.jpg,\n", "image,cat\na.jpg,1\nb.jpg,1\n"
    merged = merge(base, ours, "image,cat\na.jpg,0\nc.jpg,1\n", keep="theirs")
    assert merged == "image,cat\na.jpg,0\nb.jpg,1\nc.jpg,1\n"


def test_json_lines_merge_by_photo_and_tag():
    def lines(**photos):
        return "".join(
            json.dumps({"image": f"{p}.jpg", "tags": t}) + "\n" for p, t in photos.items()
        )

    sides = lines(a=["x", "y"]), lines(a=["x"], b=[]), lines(a=["x", "y", "z"], c=["x"])
    assert merge(*sides, "labels.jsonl") == lines(a=["x", "z"], b=[], c=["x"])


def test_words_that_both_added_are_all_kept_with_the_comments():
    base = "images:  # mine\n  words: [cat, owl]\n  synonyms: {}\n"
    ours = base.replace("owl", "'007'").replace("{}", "{puss: cat}")
    theirs = base.replace("owl", "owl, fox").replace("{}", "{misc: null}")
    merged = merge(base, ours, theirs, "params.yaml")
    assert "# mine" in merged
    assert YAML(typ="safe").load(merged)["images"] == {
        "words": ["cat", "007", "fox"],
        "synonyms": {"puss": "cat", "misc": None},
    }
