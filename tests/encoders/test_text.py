import shutil
import sys

import numpy as np
import pytest
import torch
from helpers import downloaded, run
from safetensors.numpy import load_file
from safetensors.torch import save_file
from tokenizers import Tokenizer, models, pre_tokenizers

from tagsmith import Project
from tagsmith.core.encoder import Encoder
from tagsmith.core.features import Features
from tagsmith.core.metrics import mean_average_precision
from tagsmith.datasets.demo import scene
from tagsmith.encoders.bridge import GUIDE_PHOTOS, bridged, shown_to_guide
from tagsmith.encoders.text_tower import TextTower


def test_the_tower_is_that_of_transformers(tmp_path):
    from transformers import SiglipTextConfig, SiglipTextModel

    torch.manual_seed(0)
    sizes = {"hidden_size": 128, "intermediate_size": 96, "num_attention_heads": 2}
    theirs = SiglipTextModel(SiglipTextConfig(vocab_size=4, num_hidden_layers=3, **sizes)).eval()
    for weights in theirs.parameters():
        torch.nn.init.normal_(weights, std=0.3)
    state = {
        f"text_model.{k.removeprefix('text_model.')}": v for k, v in theirs.state_dict().items()
    }
    save_file(state, tmp_path / "weights")
    tokenizer = Tokenizer(models.WordLevel({"<pad>": 0, "a": 1, "dog": 2, "cat": 3}))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.save(str(tmp_path / "tokenizer"))
    ours = TextTower(tmp_path / "weights", tmp_path / "tokenizer")(["a dog", "cat " * 99])
    with torch.no_grad():
        expected = theirs(input_ids=torch.tensor([[1, 2] + [0] * 62, [3] * 64])).pooler_output
    np.testing.assert_allclose(ours, expected, atol=1e-4)


def features(name, matrix):
    about = dict.fromkeys(("key", "backbone", "revision", "licence", "graph"), name)
    encoder = Encoder(size=8, views=[matrix.shape[1]], parameters=1, **about)
    return Features(matrix.astype(np.float32), list(map(str, range(len(matrix)))), [encoder])


def test_a_bridge_ranks_photos_that_the_guide_never_saw_as_the_guide_would():
    random = np.random.default_rng(0)
    content, word = random.normal(size=(600, 8)), random.normal(size=30)
    own, guide = (content @ random.normal(size=(8, width)) for width in (20, 30))
    encoder = bridged(features("own", own[:300]), features("guide", guide[:300]))
    ours = features("own", own[300:]).summaries() @ (word @ load_file(encoder.bridge)["matrix"])
    assert encoder.guide == "guide"
    assert np.corrcoef(ours, features("guide", guide[300:]).summaries() @ word)[0, 1] > 0.95


def test_more_photos_change_the_guides_sample_little():
    identities = [f"{n:016x}" for n in np.random.default_rng(0).integers(2**62, size=10_500)]
    before, after = shown_to_guide(identities[:10_000]), shown_to_guide(identities[::-1])
    assert len(after) == GUIDE_PHOTOS
    assert len(set(after) - set(before)) < 80


@pytest.mark.slow
def test_fast_learns_from_bare_words_and_its_bundle_is_searched_without_torch(scenes, tmp_path):
    downloaded("siglip2-base")
    downloaded("dinov2-small")
    files, words = sorted(scenes.glob("*.jpg")), ["cactus", "boat"]
    (photos := tmp_path / "photos").mkdir()
    for file in files[:40]:
        shutil.copy(file, photos)
    tagger = Project.create(tmp_path / "p", photos, words=words, preset="fast").train()
    scores = [[result.scores[word] for word in words] for result in tagger.tag(files[40:])]
    truth = np.array([[word in scene(n)[1] for word in words] for n in range(40, 60)])
    assert [encoder.backbone for encoder in tagger.bundle.encoders] == ["dinov2-small"]
    assert mean_average_precision(truth, np.array(scores)) > 0.8

    tagger.save(tmp_path / "model")
    search = f"""import sys; sys.modules["torch"] = None; from tagsmith import Tagger
for path, _ in Tagger.load("model").search({str(scenes)!r}, "a dark night sky", top=5).matches:
    print(path[-7:-4])"""
    found = run(tmp_path, sys.executable, "-c", search).stdout.split()
    assert ["night" in scene(int(number))[1] for number in found] == [True] * 5
