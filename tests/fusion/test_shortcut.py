import numpy as np
import pytest
from helpers import manifest_of
from scipy.special import expit

from tagsmith.core.encoder import Encoder
from tagsmith.core.features import Features
from tagsmith.core.metrics import mean_average_precision
from tagsmith.fusion.distillation import learn_shortcut
from tagsmith.learning.protocol import Trained

KNOWN, WIDTH, WORDS = 2000, 80, 4


def encoder(parameters):
    about = dict.fromkeys(("key", "backbone", "revision", "licence", "graph"), "x")
    return Encoder(size=8, views=[WIDTH // 5] * 5, parameters=parameters, **about)


def problem(blur, photos=12_000):
    """The quick encoder's vectors, the truth, and the probabilities of one that sees more."""
    random = np.random.default_rng(0)
    Y = (random.random((photos, WORDS)) < 0.1).astype(np.int8)
    seen = 5 * Y + blur * random.normal(size=Y.shape)
    odds = (5 * seen - 12.5) / blur**2 + 9 * (Y - 0.5) + 3 * random.normal(size=Y.shape)
    noise = random.normal(size=(photos, WIDTH))
    noise[:, :WORDS], noise[:, 12:16] = seen, noise[:, 12:16] / 100
    return noise.astype(np.float32), Y, expit(odds + np.log(1 / 9)).astype(np.float32)


def learned(X, full, photos=KNOWN, quick=1):
    manifest = manifest_of([[]] * photos, "train", list("abcd"), rest="unknown")
    features = Features(np.tile(X[:photos], 2), manifest.hashes, [encoder(9), encoder(quick)])
    return learn_shortcut(features, Trained([], [], manifest, full[:photos]))


def test_on_new_photos_it_saves_what_it_says_within_its_budget_and_needs_no_labels():
    X, Y, full = problem(blur=1.3)
    shortcut, record = learned(X, full)
    X, Y, full = X[KNOWN:], Y[KNOWN:], full[KNOWN:]
    sure = shortcut.is_sure(X)
    assert sure.mean() == pytest.approx(record.share, abs=0.04)
    assert record.share > 0.3
    whole = mean_average_precision(Y, full)
    assert whole - mean_average_precision(Y, shortcut(X)) > 0.03
    mixed = np.where(sure[:, None], shortcut(X), full)
    assert whole - mean_average_precision(Y, mixed) < 0.003


def test_a_photo_of_a_new_kind_never_takes_it():
    X, _, full = problem(blur=1.3)
    shortcut, _ = learned(X, full)
    X[:, 12:16] += 2
    assert not shortcut.is_sure(X).any()


def test_there_is_none_where_it_would_lose_too_much_save_too_little_or_cant_be_judged():
    X, _, full = problem(blur=1.3)
    assert learned(X, full, photos=300) is None
    assert learned(X, full, quick=9) is None
    assert learned(*problem(blur=20)[::2]) is None
