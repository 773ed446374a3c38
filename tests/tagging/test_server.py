import base64

import pytest
from helpers import STORED, picture

from tagsmith import Tagger
from tagsmith.tagging.server import service

PHOTO = STORED / "vectors/photo.jpg"
GOOD, BAD = base64.encodebytes(PHOTO.read_bytes()).decode(), base64.b64encode(b"no").decode()


@pytest.fixture(scope="module")
def tagger():
    return Tagger.load(STORED / "format-1")


@pytest.fixture
def client(tagger):
    return service(tagger).test_client()


@pytest.mark.parametrize(
    "request_",
    [
        {"dataframe_records": [{"image": GOOD}, {"image": BAD}]},
        {"dataframe_split": {"columns": ["n", "image"], "data": [[1, GOOD], [2, BAD]]}},
        {"inputs": {"image": [GOOD, BAD]}},
        {"instances": [{"image": GOOD}, {"image": BAD}]},
    ],
)
def test_each_of_mlflows_layouts_gets_the_taggers_tags_in_order(client, tagger, request_):
    answer = client.post("/invocations", json=request_ | {"params": {"top": 2, "precision": 0}})
    good, bad = answer.json["predictions"]
    [expected] = tagger.tag(PHOTO, top=2)
    assert list(good["tags"]) == list(expected.tags)
    assert good["tags"] == pytest.approx(expected.tags, abs=1e-4)
    assert "not an image" in bad["error"]


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        ({}, "send {"),
        ([], "the request:"),
        ({"dataframe_records": [{"photo": GOOD}]}, "dataframe_records.0.image"),
        ({"inputs": {"image": "é"}}, "as base64"),
        ({"inputs": {"image": GOOD}, "params": {"tops": 1}}, "params.tops"),
        ({"inputs": {"image": GOOD}, "params": {"precision": 7}}, "between 0 and 1"),
    ],
)
def test_a_bad_request_is_told_why(client, request_, message):
    answer = client.post("/invocations", json=request_)
    assert answer.status_code == 400
    assert message in answer.json["message"]


def test_a_path_is_never_read(client, tmp_path):
    path = str(picture(tmp_path / "a.jpg"))
    assert client.post("/invocations", json={"inputs": {"image": path}}).status_code == 400
