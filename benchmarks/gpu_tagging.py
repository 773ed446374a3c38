"""On a GPU, with drawn, grainy JPEG files and random weights, so it needs no download. `tagsmith
tag` is timed as a whole command with an empty cache, start-up included, with a head for 20 words
and 2,500 photos, and no shortcut. The alternative is the same backbones in float32, in a timm loop
with a DataLoader, warmed up, on a part of the files; its imports and loading are not timed."""

import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import timm
import torch
from PIL import Image
from safetensors.torch import save_file
from transformers import SiglipVisionConfig, SiglipVisionModel

from benchmarks.common import Row, command_cost, timed
from benchmarks.plain_loops import plain_embedding
from tagsmith.core.bundle import Thresholds
from tagsmith.core.encoder import Encoder
from tagsmith.core.parallel import core_count, threaded
from tagsmith.datasets.demo import scene
from tagsmith.encoders.backbones import find_weights
from tagsmith.encoders.devices import choose_device
from tagsmith.encoders.extractors import stock_encoder
from tagsmith.fusion.estimator import FusionTagger
from tagsmith.fusion.search import Choices
from tagsmith.learning.steps.step import bundle_of
from tagsmith.tagging.model import Model

DINO, SIGLIP = "vit_small_patch14_dinov2", "vit_base_patch16_siglip_224"
FOLDERS = {"small": ((500, 375), 30_000, 2000), "12 MP": ((4000, 3000), 3000, 128)}
"""The size of the photos, how many are tagged, and how many of them the loop gets."""
WORDS, LANDMARKS = 20, 2500


def measure(device: str | None = None) -> Iterator[Row]:
    device = device or choose_device("cuda")
    dino, siglip = timm.create_model(DINO, img_size=224), timm.create_model(SIGLIP)
    loops = {"fast": [dino.to(device).eval()], "best": [siglip.to(device).eval(), dino]}
    with tempfile.TemporaryDirectory() as name:
        encoders = _random_encoders(scratch := Path(name))
        _save_model(encoders[1:], scratch / "fast")
        _save_model(encoders, scratch / "best")
        for kind, (size, count, looped) in FOLDERS.items():
            paths = _draw(scratch / kind, size, count)
            for preset, backbones in loops.items():
                tag = sys.executable, "-m", "tagsmith", "tag", scratch / kind, "--model"
                cache = scratch / f"cache of {preset}, {kind}"
                ours = count / command_cost(*tag, scratch / preset, TAGSMITH_CACHE=cache).seconds
                row = {"what": f"`{preset}`, {count:,} {kind} photos", "tagsmith": f"{ours:.0f}/s"}
                loop = partial(plain_embedding, backbones, device=device)
                loop(paths[:64])
                for workers in (2, core_count()):
                    part = paths[: looped * workers // 2]
                    theirs = len(part) / timed(partial(loop, part, workers=workers))[0]
                    row[f"loop, {workers} workers"] = f"{theirs:.0f}/s ({ours / theirs:.1f}x)"
                yield row


def _random_encoders(folder: Path) -> list[Encoder]:
    state = SiglipVisionModel(SiglipVisionConfig()).state_dict()
    named = {f"vision_model.{key.removeprefix('vision_model.')}": v for key, v in state.items()}
    save_file(named, folder / "siglip2-base")
    torch.save(timm.create_model(DINO).state_dict(), folder / "dinov2-small")
    names = "siglip2-base", "dinov2-small"
    return [stock_encoder(find_weights(name, folder / name), "int8") for name in names]


def _save_model(encoders: list[Encoder], folder: Path) -> None:
    random = np.random.default_rng(0)
    X = random.standard_normal((LANDMARKS, sum(e.width for e in encoders)), np.float32)
    Y = (X[:, :WORDS] > 1).astype(np.int8)
    steps = FusionTagger([e.views for e in encoders], choices=Choices()).fit(X, Y).steps_
    words, thresholds = [f"word {k}" for k in range(WORDS)], Thresholds(best_f1=[0.5] * WORDS)
    bundle = bundle_of(encoders, steps, method="fusion", vocabulary=words, thresholds=thresholds)
    Model(bundle, steps).save(folder)


def _draw(folder: Path, size: tuple[int, int], count: int) -> list[Path]:
    grain = Image.effect_noise(size, 40).convert("RGB")
    scenes = [Image.blend(scene(n)[0].convert("RGB").resize(size), grain, 0.15) for n in range(16)]

    def draw(number: int) -> Path:
        photo = scenes[number % len(scenes)].copy()
        mark = np.random.default_rng(number).integers(256, size=(16, 16, 3), dtype=np.uint8)
        photo.paste(Image.fromarray(mark))  # or the cache would know it
        photo.save(path := folder / f"{number}.jpg", quality=90)
        return path

    folder.mkdir()
    return list(threaded(draw, range(count)))
