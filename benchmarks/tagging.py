"""`tagsmith tag` with VOC 2007's models and an empty cache, timed as a whole command, start-up
included. The alternative is the same backbones at 224 pixels, in float32, in a timm or
transformers loop with a two-worker DataLoader; its imports and loading are not timed. The small
images are VOC's. The large ones are those scaled up to 4,000 x 3,000 with grain added, about 3 MB
each. The two take turns three times, and each gets its median."""

import shutil
import tempfile
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path

import numpy as np
from PIL import Image
from transformers import SiglipVisionModel, logging

from benchmarks.common import Row, command_cost, compared, made_by_results, timed, voc_photos
from benchmarks.plain_loops import plain_embedding
from tagsmith.encoders.backbones import find_weights
from tagsmith.encoders.networks import timm_model

COUNTS = {
    ("fast", "small"): 640,
    ("fast", "12 MP"): 160,
    ("best", "small"): 320,
    ("best", "12 MP"): 96,
}


def measure() -> Iterator[Row]:
    logging.set_verbosity_error()  # or it lists every weight of the unused text tower
    dino = timm_model("vit_small_patch14_dinov2", find_weights("dinov2-small"), img_size=224)
    siglip = SiglipVisionModel.from_pretrained(find_weights("siglip2-base").path.parent)
    backbones = {"fast": [dino.eval()], "best": [dino, siglip.eval()]}
    for (preset, size), count in COUNTS.items():
        model = made_by_results(f"models/voc2007/methods/fusion-{preset}")
        with tempfile.TemporaryDirectory() as scratch:
            (folder := Path(scratch, "photos")).mkdir()
            for photo in voc_photos(count):
                (shutil.copyfile if size == "small" else _enlarge)(photo, folder / photo.name)
            tag = partial(command_cost, "tagsmith", "tag", folder, "--model", model)
            loop = partial(plain_embedding, backbones[preset], sorted(folder.iterdir()))
            cold = partial(tempfile.mkdtemp, dir=scratch)
            seconds = [(tag(TAGSMITH_CACHE=cold()).seconds, timed(loop)[0]) for _ in range(3)]
            ours, theirs = count / np.median(seconds, axis=0)
            yield _row(f"`{preset}`, {count} {size} images", ours, theirs)
            if (preset, size) == ("best", "small"):
                slower = np.median(
                    [tag("--thorough", TAGSMITH_CACHE=cold()).seconds for _ in range(3)]
                )
                yield _row("the same, against `--thorough`", ours, count / slower)


def _row(what: str, ours: float, theirs: float) -> Row:
    return compared(what, f"{ours:.1f} images/s", f"{theirs:.1f} images/s", f"{ours / theirs:.2f}x")


@cache
def _grain() -> Image.Image:
    return Image.effect_noise((4000, 3000), 40).convert("RGB")


def _enlarge(source: Path, target: Path) -> None:
    large = Image.open(source).convert("RGB").resize((4000, 3000), Image.Resampling.BILINEAR)
    Image.blend(large, _grain(), 0.1).save(target, quality=92)
