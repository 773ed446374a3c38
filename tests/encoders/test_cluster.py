"""`extract` and `tag` on a real Ray cluster, and from a real S3 server, both on loopback."""

import json
import shutil

import numpy as np
import pytest
from helpers import TAGSMITH, editing_params, picture, run

from benchmarks.processes import LOCAL_RAY, background, free_port, local_cluster, wait_until
from tagsmith import Tagger, TagsmithError
from tagsmith.cache.folder import cache_folder
from tagsmith.core.features import Features
from tagsmith.datasets.fetching import copy_from_s3
from tagsmith.photos.places import Shared

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("cluster")]
MODEL = "models/toy/methods/fusion-tiny"


@pytest.fixture(scope="module")
def cluster(s3):
    with local_cluster(cores=2) as started:
        yield started


@pytest.fixture(scope="module")
def bucket(s3, scenes):
    s3.create_bucket(Bucket="archive")
    for path in scenes.iterdir():
        s3.upload_file(path, "archive", f"scenes/{path.name}")
    return "s3://archive"


@pytest.fixture(scope="module")
def project(tmp_path_factory, bucket, tiny_weights):
    """Trained in one process, on a data set in S3."""
    run(root := tmp_path_factory.mktemp("project"), *TAGSMITH, "init", ".")
    with editing_params(root) as params:
        params["datasets"] = {"toy": {"source": f"{bucket}/scenes"}}
        params["extractors"]["tiny"] = {"backbones": ["test_resnet"], "weights": str(tiny_weights)}
        params["run"] = {stage: [] for stage in params["run"]} | {"datasets": ["toy"]}
        params["run"] |= {"extract": ["tiny"], "train_fusion": ["tiny"]}
    for stage in (
        "plan",
        "download toy",
        "prepare toy",
        "extract toy tiny",
        "train_fusion toy tiny",
    ):
        run(root, "python", "-m", *f"stages.{stage}".split())
    return root


def extract_on(cluster, project, tmp_path, source, status=0):
    copy = shutil.copytree(project, tmp_path / "project", dirs_exist_ok=True)
    shutil.rmtree(copy / "data/toy/features")
    shutil.rmtree(copy / "data/toy/raw")  # so that only `source` has the images
    with editing_params(copy) as params:
        params["cluster"], params["datasets"]["toy"]["source"] = cluster[0], str(source)
    command = ("python", "-m", "stages.extract", "toy", "tiny")
    return run(copy, *command, status=status, TAGSMITH_CACHE=empty_cache(tmp_path), **LOCAL_RAY)


def empty_cache(tmp_path):
    # Graphs are kept, since building one takes longer than all the rest.
    shutil.copytree(cache_folder("graphs"), tmp_path / "cache/graphs")
    return tmp_path / "cache"


def assert_same_tags(lines, expected):
    results = [json.loads(line) for line in lines.splitlines()]
    assert [r.get("error") for r in results] == [e.error for e in expected]
    assert any(e.tags for e in expected)
    for result, wanted in zip(results, expected, strict=True):
        assert result.get("tags", {}) == pytest.approx(wanted.tags, abs=1e-4)
    return [result["path"] for result in results]


@pytest.mark.parametrize("place", ["folder", "s3"])
def test_extract_gives_the_features_of_one_process(
    cluster, project, scenes, bucket, tmp_path, place
):
    source = scenes if place == "folder" else f"{bucket}/scenes/"
    assert "embedding 60 of 60" in extract_on(cluster, project, tmp_path, source).stderr
    ours, alone = (
        Features.load(p / "data/toy/features/tiny") for p in (tmp_path / "project", project)
    )
    np.testing.assert_array_equal(ours.matrix, alone.matrix)
    assert ours.encoders[0].key == alone.encoders[0].key


def test_extract_refuses_a_file_that_is_not_the_prepared_one(cluster, project, scenes, tmp_path):
    picture(shutil.copytree(scenes, tmp_path / "other") / "scene-007.jpg")
    said = extract_on(cluster, project, tmp_path, tmp_path / "other", status=1).stderr
    assert "scene-007.jpg is not the file that was prepared" in said


def test_tag_gives_the_results_of_one_process_though_a_worker_is_killed(cluster, project, tmp_path):
    photos, (address, head) = tmp_path / "photos", cluster
    for number in range(400):
        picture(photos / f"{number} é.jpg", seed=number)
    (photos / "3 broken.jpg").write_text("not an image")
    picture(photos / "latin-1 \udce9.jpg")
    expected = Tagger.load(project / MODEL).tag(photos, top=99)

    def kill_a_busy_worker():
        busy = [p for p in head.children(recursive=True) if p.name().startswith("ray::_work")]
        return busy and not busy[0].kill()

    options = ["--model", project / MODEL, "--top", "99", "--format", "jsonl", "--cluster"]
    variables = LOCAL_RAY | {"TAGSMITH_CACHE": tmp_path / "cache"}
    to_file = ("sh", "-c", 'exec "$@" > tags.jsonl', "sh", *TAGSMITH, "tag", photos)
    with background(tmp_path, *to_file, *options, address, **variables) as tagging:
        wait_until(kill_a_busy_worker, tagging)
        assert tagging.wait() == 3
    paths = assert_same_tags((tmp_path / "tags.jsonl").read_text(), expected)
    assert paths == [result.path for result in expected]

    (photos / "3 broken.jpg").unlink()  # nothing is new now, so no cluster is needed
    run(tmp_path, *TAGSMITH, "tag", photos, *options, f"127.0.0.1:{free_port()}", **variables)


@pytest.mark.parametrize("clustered", [False, True])
def test_tag_reads_a_folder_in_s3(cluster, project, s3, bucket, tmp_path, clustered):
    photos, folder = tmp_path / "photos", f"{clustered}/photos"
    picture(photos / "a + b #1?.jpg", seed=1), picture(photos / "é/c.png", seed=2)
    picture(photos / ".thumbnails/d.jpg")
    (photos / "broken.jpg").write_text("not an image")
    (photos / "notes.txt").write_text("not one either")
    for path in filter(lambda path: path.is_file(), photos.rglob("*")):
        s3.upload_file(path, "archive", f"{folder}/{path.relative_to(photos)}")
    s3.upload_file(photos / "é/c.png", "archive", f"{folder}-old/e.png")
    options = ["--model", MODEL, "--top", "99", "--format", "jsonl"]
    options += ["--cluster", cluster[0]] if clustered else []
    said = run(project, *TAGSMITH, "tag", f"{bucket}/{folder}", *options, status=3, **LOCAL_RAY)
    tagger = Tagger.load(project / MODEL)
    # The withheld words, the skipped file and the count; nothing of Ray's.
    assert len(said.stderr.splitlines()) == len(tagger.withheld) + 3
    paths = assert_same_tags(said.stdout, tagger.tag(photos, top=99))
    assert paths == [f"{bucket}/{folder}/{n}" for n in ("a + b #1?.jpg", "broken.jpg", "é/c.png")]


def test_a_replaced_object_is_tagged_again(project, s3, bucket, tmp_path):
    tagger = Tagger.load(project / MODEL)
    for seed in (1, 2):
        s3.upload_file(photo := picture(tmp_path / f"{seed}.jpg", seed), "archive", "one.jpg")
        [result] = tagger.tag(f"{bucket}/one.jpg")
        assert result.scores == pytest.approx(tagger.tag(photo)[0].scores, abs=1e-4)


def test_a_missing_object_is_skipped_and_a_missing_bucket_is_an_error(project, bucket):
    tagger = Tagger.load(project / MODEL)
    results = tagger.tag([f"{bucket}/scene", f"{bucket}/scenes/scene-001.jpg"])
    assert [result.error for result in results] == ["there is no such object", None]
    with pytest.raises(TagsmithError, match="nowhere"):
        tagger.tag("s3://nowhere/photos")


def test_a_copy_from_s3_skips_folder_markers_and_refuses_keys_that_would_collide(
    s3, bucket, tmp_path
):
    for key in ("keys/a", "keys/a/", "keys/a/b.jpg", "keys/../c.jpg"):
        s3.put_object(Bucket="archive", Key=key, Body=key)
    copy_from_s3(f"{bucket}/keys/", tmp_path / "raw")
    assert [path.read_text() for path in tmp_path.rglob("*") if path.is_file()] == ["keys/a/b.jpg"]
    s3.put_object(Bucket="archive", Key="keys/a//b.jpg")
    with pytest.raises(TagsmithError, match="doubled slash"):
        copy_from_s3(f"{bucket}/keys/", tmp_path / "raw")


def test_a_worker_refuses_another_file_under_the_same_name(tmp_path):
    image = Shared.of(str(picture(tmp_path / "a.jpg")))
    assert image.fetched() == tmp_path / "a.jpg"
    picture(tmp_path / "a.jpg", size=(64, 64))
    with pytest.raises(TagsmithError, match="has another"):
        image.fetched()


@pytest.mark.parametrize(
    ("address", "message"),
    [("local", "must be `auto` or"), ("127.0.0.1:{}", "can't join a Ray cluster at 127.0.0.1")],
)
def test_a_wrong_cluster_is_refused_at_once(project, tmp_path, address, message):
    tagger = Tagger.load(project / MODEL, cluster=address.format(free_port()))
    with pytest.raises(TagsmithError, match=message):
        tagger.tag(picture(tmp_path / "new.jpg"))
