"""Tables as other programs write them, and as tagsmith does."""

import json

import openpyxl
import pytest
from helpers import exiftool, picture
from labels.exports import AMBIGUOUS, CLEAR, NO_TAGS, RIGHT, rows, tags
from labels.fuzzing import outcomes

from tagsmith import TagsmithError
from tagsmith.labels.collection import collect
from tagsmith.labels.options import LabelOptions
from tagsmith.labels.reading import read_labels
from tagsmith.tagging.tagger import Tagged
from tagsmith.tagging.writers import write_results


@pytest.fixture
def photos(tmp_path):
    for number, name in enumerate(RIGHT):
        picture(tmp_path / "photos" / name, number)
    return tmp_path / "photos"


@pytest.fixture
def read(photos, tmp_path):
    def read(text, name="labels.csv", **options):
        if text is not None:
            (tmp_path / name).write_bytes(text.encode())
        said = read_labels(photos, tmp_path / name, LabelOptions(**options))
        return collect(photos, said, {}).annotations

    return read


def yes(annotations):
    return {entry.image: entry.labels for entry in annotations.entries}


def no(annotations):
    return {entry.image: entry.denied for entry in annotations.entries if entry.denied}


@pytest.mark.parametrize("name", CLEAR)
def test_an_export_reads_like_a_clean_table(read, name):
    annotations = read(CLEAR[name], name)
    assert (yes(annotations), annotations.problems) == (RIGHT, [])


@pytest.mark.parametrize("name", AMBIGUOUS)
def test_an_ambiguous_export_names_the_option_that_settles_it(read, name):
    text, options = AMBIGUOUS[name]
    [option] = options
    with pytest.raises(TagsmithError, match="--" + option.replace("_", "-").removesuffix("s")):
        read(text)
    assert yes(read(text, **options)) == RIGHT


@pytest.mark.parametrize("name", NO_TAGS)
def test_a_table_without_tags_gives_no_words(read, name):
    text, cause = NO_TAGS[name]
    with pytest.raises(TagsmithError, match=f"{cause}.*--label-column"):
        read(text)


@pytest.mark.parametrize(
    "words",
    [
        ["AC/DC", "black & white", "web 1.0"],
        ["Cliffs of Moher", "Isle of Man", "Bay of Biscay"],
        ["Boats -- Norway", "Boats -- Sweden", "C++"],
        ["camera", "age > 50", "c17"],
    ],
)
def test_words_that_only_look_like_something_else(read, words):
    assert yes(read(tags(*words))) == {name: [w] for name, w in zip(RIGHT, words, strict=True)}


def test_words_over_ticks_that_could_be_housekeeping(read):
    said = read(rows("image,stars,crowd,camera,target", "1,0,1,0", "0,1,0,0", "0,0,0,1"))
    assert yes(said) == {"a.jpg": ["camera", "stars"], "b.jpg": ["crowd"], "c.jpg": ["target"]}


@pytest.mark.parametrize("vector", ["[1, 0, 1]", "[1. 0. 1.]", "1 0 1"])
def test_ticks_in_one_cell_name_no_words(read, vector):
    with pytest.raises(TagsmithError, match="doesn't name the words"):
        read(tags(vector, vector, vector))


def test_half_an_emoji_is_dropped(read):
    assert yes(read(tags(r'["sea\ud83c"]')))["a.jpg"] == ["sea"]


def test_an_entity_holds_no_separator(read):
    assert yes(read(tags("black &amp; white; sea")))["a.jpg"] == ["black & white", "sea"]


def test_verdicts_and_low_scores_are_noes_and_a_question_mark_is_unknown(read):
    assert no(read(CLEAR["verdicts.csv"])) == {"b.jpg": ["boat"]}
    assert no(read(AMBIGUOUS["an object of scores"][0], min_score=0.5)) == {"b.jpg": ["boat"]}
    unsure = read(rows("image,boat,sea", "x,?", ",x", "?,"))
    assert (unsure.unlisted, no(unsure)) == ("unknown", {"b.jpg": ["boat"], "c.jpg": ["sea"]})


def test_tags_and_ticks_can_be_read_together(read):
    both = read(rows("image,subject,sea", "boat,1", ",1", "horse,0"), label_columns=["2..3"])
    assert (yes(both), no(both), both.unlisted) == (RIGHT, {"c.jpg": ["sea"]}, "unknown")


def test_the_columns_that_were_not_read_are_named(read):
    assert "passed over column 'Hvem'" in read(CLEAR["ticks and an unknown column.csv"]).notes


def test_a_column_of_folders_tells_namesakes_apart(read, photos):
    picture(photos / "1952/1.jpg", 4)
    picture(photos / "1960/1.jpg", 5)
    said = read("Folder,File,Keywords\n1952,1.jpg,boat\n1960,1.jpg,horse\n")
    assert yes(said) == {"1952/1.jpg": ["boat"], "1960/1.jpg": ["horse"]}


def test_a_merged_cell_belongs_to_each_of_its_rows(read, tmp_path):
    book = openpyxl.Workbook()
    for row in ("image tag", "a.jpg boat", " sea", "b.jpg ", "c.jpg horse"):
        book.active.append(row.split(" "))
    book.active.merge_cells("A2:A3")
    book.active.merge_cells("B3:B4")
    book.save(tmp_path / "labels.xlsx")
    assert yes(read(None, "labels.xlsx")) == RIGHT


@pytest.mark.parametrize("form", ["-csv", "-json"])
def test_all_that_the_real_exiftool_says(read, photos, form):
    tree = ["-HierarchicalSubject=Things|boat", "-HierarchicalSubject=Nature|sea"]
    flat = [f"-Subject={word}" for word in ("Things", "boat", "Nature", "sea")]
    exiftool(*tree, *flat, "-Label=Red", "-Description=A boat at anchor", photos / "a.jpg")
    exiftool("-IPTC:Keywords=sea", photos / "b.jpg")
    exiftool("-XPKeywords=horse", photos / "c.jpg")
    assert yes(read(exiftool(form, photos), f"labels.{form[1:]}")) == RIGHT


@pytest.mark.parametrize("suffix", ["csv", "jsonl", "parquet"])
@pytest.mark.parametrize("unlisted", [None, "no"])
def test_what_tagsmith_wrote_reads_back(read, photos, tmp_path, suffix, unlisted):
    picture(photos / "-d.jpg", 4)
    picture(photos / "e.jpg", 5)
    given = {
        "-d.jpg": {"=sum": 0.9, "a;b": 0.8, "taxonomy": 0.4, "Smith, John": 0.3},
        "a.jpg": {"[untitled]": 0.7},
        "b.jpg": {},
        "e.jpg": {"red car, old": 0.2},
    }
    results = [Tagged(name, scores) for name, scores in given.items()]
    results.append(Tagged("c.jpg", {}, error="truncated"))
    write_results(results, None, tmp_path / f"tags.{suffix}", None)
    said = read(None, f"tags.{suffix}", unlisted=unlisted)
    assert yes(said) == {name: sorted(scores) for name, scores in given.items()}
    assert [(problem.kind, problem.path) for problem in said.problems] == [("unreadable", "c.jpg")]
    sure = yes(read(None, f"tags.{suffix}", min_score=0.75))
    assert (sure["-d.jpg"], sure["a.jpg"]) == (["=sum", "a;b"], [])


def test_a_comma_typed_into_tagsmiths_table_is_no_new_word(read):
    edited = rows("path,tags,scores,error", '"boat, sea",0.9,', "sea,0.8,", "boat,0.7,")
    with pytest.raises(TagsmithError, match="'boat, sea' could be one tag or several"):
        read(edited)
    assert yes(read(edited, separator=","))["a.jpg"] == ["boat", "sea"]


def test_scores_for_every_word_are_not_tagsmiths_tags(read):
    scores = {"a.jpg": {"sea": 0.9, "horse": 0.1}, "b.jpg": {"sea": 0.1, "horse": 0.9}}
    lines = (json.dumps({"path": name, "tags": said}) for name, said in scores.items())
    with pytest.raises(TagsmithError, match="--min-score"):
        read("\n".join(lines), "scores.jsonl")


def test_the_audits_suggestions_are_not_labels(read):
    with pytest.raises(TagsmithError, match="corrections/"):
        read("image,label,suggestion,apply\na.jpg,sea,remove,\n")


def test_a_damaged_table_is_read_or_refused():
    assert set(outcomes(range(300))) == {"read", "refused"}
