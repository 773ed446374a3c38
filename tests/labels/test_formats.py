import csv
import json
import shutil

import pytest
from helpers import picture

from tagsmith import TagsmithError
from tagsmith.datasets.benchmarks import corel5k, siftflow, voc
from tagsmith.labels.collection import collect
from tagsmith.labels.formats import FORMATS
from tagsmith.labels.options import LabelOptions
from tagsmith.labels.reading import read_labels

RIGHT = {"a.jpg": ["café", "no"], "b.jpg": ["no"], "c.jpg": []}
NAMES = ["no", "café"]


def objects(tags):
    noise = "<object><name>gone</name><deleted>1</deleted></object>"
    listed = "".join(
        f"<object><name>{t}</name><part><name>hand</name></part></object>" for t in tags
    )
    return f"<annotation><filename>other.jpg</filename>{listed}{noise}</annotation>"


def task(image, tags, **work):
    result = [{"type": "choices", "value": {"choices": tags}}] if tags else []
    return {"data": {"image": image}, "annotations": [{"result": result, **work}]}


SAMPLES = {
    "table": {
        "l.tsv": "image\ttags\n" + "".join(f"{n}\t{'|'.join(t)}\n" for n, t in RIGHT.items())
    },
    "coco": {
        "l.json": json.dumps(
            {
                "images": [{"id": name, "file_name": name} for name in RIGHT],
                "categories": [{"id": i, "name": name} for i, name in enumerate(NAMES)],
                "annotations": [
                    {"image_id": n, "category_id": NAMES.index(t)} for n in RIGHT for t in RIGHT[n]
                ],
            }
        )
    },
    "xml": {f"Annotations/{name[0]}.xml": objects(tags) for name, tags in RIGHT.items()},
    "labelme-json": {
        f"{name[0]}.json": json.dumps({"shapes": [{"label": tag} for tag in tags]})
        for name, tags in RIGHT.items()
    },
    "cvat": {
        "l.xml": '<annotations><image name="a.jpg"><box label="café"/><tag label="no"/></image>'
        '<image name="b.jpg"><polygon label="no"/></image><image name="c.jpg"/></annotations>'
    },
    "label-studio": {
        "l.json": json.dumps([task(f"/data/upload/1/0123abcd-{n}", t) for n, t in RIGHT.items()])
    },
    "yolo": {"data.yaml": "names: [no, café]"}
    | {
        f"labels/{n[0]}.txt": "".join(f"{NAMES.index(t)} 0 0 1 1\n" for t in RIGHT[n])
        for n in RIGHT
    },
}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def read(images, labels=None, **options):
    return collect(images, read_labels(images, labels, LabelOptions(**options)), {}).annotations


def pairs(annotations):
    return {entry.image: entry.labels for entry in annotations.entries}


@pytest.fixture
def photos(tmp_path):
    for number, name in enumerate(RIGHT):
        picture(tmp_path / "photos" / name, number)
    return tmp_path / "photos"


@pytest.mark.parametrize("beside", [True, False], ids=["beside the images", "apart"])
@pytest.mark.parametrize("name", [name for name in FORMATS if name not in ("keywords", "folders")])
def test_every_format_is_recognised_and_read(photos, tmp_path, name, beside):
    folder = write(photos if beside else tmp_path / "labels", SAMPLES[name])
    annotations = read(photos, None if beside else folder)
    assert (annotations.format, pairs(annotations)) == (name, RIGHT)
    assert annotations.problems == []
    assert annotations.unlisted == ("unknown" if name == "table" else "no")


def test_two_formats_at_once_need_a_choice(photos):
    write(photos, SAMPLES["coco"] | SAMPLES["table"])
    with pytest.raises(TagsmithError, match="as table and as coco; choose with --format"):
        read(photos)
    assert pairs(read(photos, format="coco")) == RIGHT


def test_bad_label_files_and_bad_images_are_listed(photos):
    write(photos, SAMPLES["xml"] | {"Annotations/d.xml": "<a>" * 5000, "b.jpg": "not an image"})
    problems = [(problem.kind, problem.path) for problem in read(photos).problems]
    assert problems == [("bad label file", "Annotations/d.xml"), ("unreadable", "b.jpg")]


def test_a_photo_in_two_folders_has_both_labels(tmp_path):
    picture(tmp_path / "cat/a.jpg", 1)
    picture(tmp_path / "dog/b.jpg", 2)
    shutil.copy(tmp_path / "cat/a.jpg", tmp_path / "dog")
    both = ["cat", "dog"]
    assert pairs(read(tmp_path)) == {"cat/a.jpg": both, "dog/a.jpg": both, "dog/b.jpg": ["dog"]}


def test_roboflows_folders_give_the_splits(tmp_path):
    for number, split in enumerate(("train", "valid", "test")):
        picture(tmp_path / split / "a.jpg", number)
        write(tmp_path, {f"{split}/_classes.csv": f"filename, cat, dog\na.jpg, 1, {number % 2}\n"})
    assert [(entry.image, entry.labels, entry.split) for entry in read(tmp_path).entries] == [
        ("test/a.jpg", ["cat"], "test"),
        ("train/a.jpg", ["cat"], "train"),
        ("valid/a.jpg", ["cat", "dog"], "val"),
    ]


def test_vocs_difficult_objects_are_ignored_in_the_benchmark(tmp_path):
    difficult = "<object><name>cat</name><difficult>1</difficult></object></annotation>"
    files = {"ImageSets/Main/train.txt": "a", "ImageSets/Main/val.txt": "b"}
    for name, tag in (("a", "dog"), ("b", "cat")):
        files[f"Annotations/{name}.xml"] = objects([tag]).replace("</annotation>", difficult)
        picture(tmp_path / f"VOCdevkit/VOC2012/JPEGImages/{name}.jpg")
    write(tmp_path / "VOCdevkit/VOC2012", files)
    entries = collect(tmp_path, voc.read(tmp_path), {}).annotations.entries
    found = [(entry.labels, entry.ignored, entry.split) for entry in entries]
    assert found == [(["dog"], ["cat"], "train"), (["cat"], [], "test")]


def test_real_corel5k(real_data):
    annotations = corel5k.read(real_data("corel5k"))
    train = [entry for entry in annotations.entries if entry.split == "train"]
    assert (len(train), len(annotations.entries), len(annotations.vocabulary)) == (4500, 4999, 260)
    assert sum(not entry.labels for entry in train) == 7


def test_real_labelme_subset(real_data):
    counts = [len(entry.labels) for entry in siftflow.read(real_data("labelme")).entries]
    assert (len(counts), round(sum(counts) / 2688, 2), counts.count(0)) == (2688, 4.43, 2)


def test_six_real_forms_of_one_set_agree(real_data):
    folder = real_data("../formats/voc100")
    forms = [path for path in folder.iterdir() if path.name != "images"]
    first, *others = [pairs(read(folder / "images", form)) for form in forms]
    assert others == [first] * 5
    assert (len(first), sum(map(len, first.values()))) == (100, 164)


def test_real_labelme_xml(real_data):
    [street] = read(real_data("../formats/labelme_xml/street")).entries
    assert len(street.labels) == 27
    assert {"car", "car crop", "whindshield"} <= set(street.labels)
    assert len(read(real_data("../formats/labelme_xml/traffic")).entries) == 20


def test_real_kaggle_table(real_data, tmp_path):
    table = real_data("../formats/kaggle_planet.csv")
    rows = list(csv.reader(table.read_text().splitlines()))[1:]
    expected = {f"{name}.jpg": sorted(tags.split()) for name, tags in rows}
    for name in expected:
        picture(tmp_path / name, size=(8, 8))
    assert pairs(read(tmp_path, table)) == expected


def test_train_may_be_a_label_and_stray_tables_are_not_labels(tmp_path):
    picture(tmp_path / "car/a.jpg", 1)
    picture(tmp_path / "train/b.jpg", 2)
    ours = "path,tags,scores,error\ncar/a.jpg,bus,0.9,\n"
    write(tmp_path, {"tags.csv": ours, "car/bill.csv": "item,price", "car/a.txt": "1952, Oslo"})
    found = [(entry.labels, entry.split) for entry in read(tmp_path).entries]
    assert found == [(["car"], None), (["train"], None)]


def test_each_batch_of_yolo_files_has_its_own_names(tmp_path):
    for number, name in enumerate(("cat", "dog")):
        picture(tmp_path / f"{number}/a.jpg", number)
        write(tmp_path, {f"{number}/a.txt": "0 .5 .5 1 1", f"{number}/classes.txt": name})
    assert pairs(read(tmp_path)) == {"0/a.jpg": ["cat"], "1/a.jpg": ["dog"]}


@pytest.mark.parametrize("extra", [{}, {"categories": []}])
def test_cocos_captions_and_keypoints_are_passed_over(photos, tmp_path, extra):
    coco = json.loads(SAMPLES["coco"]["l.json"])
    sentences = [{"image_id": "a.jpg", "caption": "A cup on a table."}]
    captions = json.dumps({"images": coco["images"], "annotations": sentences} | extra)
    others = {f"captions_{n}.json": captions for n in range(6)}
    others["person_keypoints.json"] = json.dumps(coco | {"annotations": []})
    folder = write(tmp_path / "labels", SAMPLES["coco"] | others)
    annotations = read(photos, folder)
    assert (pairs(annotations), annotations.problems) == (RIGHT, [])
    with pytest.raises(TagsmithError, match=r"captions.*--labels the file of instances"):
        read(photos, folder / "captions_0.json")


def test_label_studio_gives_what_people_did_and_not_what_they_skipped(photos, tmp_path):
    picture(photos / "my boat.jpg", 7)
    regions = [{"value": {"x": 1, "rectanglelabels": ["cat"]}}, {"type": "relation"}]
    regions += [{"value": {"taxonomy": [["Places", "Oslo"]]}}, {"value": {"text": ["A cat."]}}]
    settled = task("s3://bucket/photos/b.jpg", ["dog"], ground_truth=True)
    settled["annotations"] += task("", ["wolf"])["annotations"]
    tasks = [
        task("/data/local-files/?d=photos%2Fa.jpg", [], result=regions),
        settled,
        task("https://example.org/c.jpg?size=2", ["owl"], was_cancelled=True),
        {"data": {"image": "c.jpg"}, "annotations": [], "predictions": [{"result": regions}]},
        task("/data/upload/3/8f2a01b0-my_boat.jpg", ["boat"]),
    ]
    export = write(tmp_path, {"export.json": json.dumps(tasks)}) / "export.json"
    assert pairs(read(photos, export)) == {
        "a.jpg": ["Oslo", "cat"],
        "b.jpg": ["dog"],
        "my boat.jpg": ["boat"],
    }
