"""From a file to its identity and the 224 x 224 pixels that a model takes, on one core, with the
file in the system's cache. The pictures are four of VOC's, scaled up with grain added. The RAW
files are 24-megapixel DNGs of 48 MB made from them, with previews at quality 80 of the sizes that
cameras embed: full size (Canon, Nikon) or 1,616 pixels wide (Sony). Profiles are Adobe RGB, and the
JPEG is at quality 92. All take turns nine times, and each gets its median. The last row is what a
first `inspect` spends on a photo, against decoding it at an eighth of its size."""

import io
import os
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.common import Row, timed, voc_photos
from benchmarks.dng import write_dng
from tagsmith.photos.colours import adobe_rgb
from tagsmith.photos.identity import USUAL_SIZE, Photo
from tagsmith.photos.inventory import survey

PHOTOS, TURNS = 4, 9
LARGE, SMALL, SURVEY = "12-megapixel JPEG", "JPEG of 500 x 375", "decoding a 12-megapixel JPEG"
Work = Callable[[], object]


def measure() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as scratch:
        seconds = [_seconds(dict(_work(photo, Path(scratch)))) for photo in voc_photos(PHOTOS)]
    typical = {key: 1000 * np.mean([each[key] for each in seconds]) for key in seconds[0]}
    by_name = {name: milliseconds for (name, _), milliseconds in typical.items()}
    for (name, against), milliseconds in typical.items():
        if against:
            yield {
                "what": name,
                "time": f"{milliseconds:.1f} ms",
                "against": f"{against}, {by_name[against]:.1f} ms",
                "ratio": f"{milliseconds / by_name[against]:.2f}",
            }


def _seconds(work: dict[tuple[str, str], Work]) -> dict[tuple[str, str], float]:
    turns = [[timed(each)[0] for each in work.values()] for _ in range(TURNS)]
    return dict(zip(work, np.median(turns, axis=0), strict=True))


def _work(source: Path, folder: Path) -> Iterator[tuple[tuple[str, str], Work]]:
    """Each under its name, and the name of what it is compared with."""
    for name, size in ((LARGE, (4000, 3000)), (SMALL, (500, 375))):
        picture = _enlarged(source, size)
        picture.save(plain := folder / f"{name}.jpg", quality=92)
        picture.save(wide := folder / f"{name}, wide.jpg", quality=92, icc_profile=adobe_rgb())
        yield (name, ""), partial(_read, plain)
        yield (f"{name} with a colour profile", name), partial(_read, wide)
    scene = _enlarged(source, (6000, 4000))
    full, small = _as_preview(scene), _as_preview(scene.resize((1616, 1080)))
    for name, preview in (("a full-size", full), ("a small", small), ("no", None)):
        raw = write_dng(folder / f"{name}.dng", scene, preview)
        yield (f"RAW with {name} preview", LARGE), partial(_read, raw)
    path = folder / f"{LARGE}.jpg"
    yield (SURVEY, ""), partial(_survey, path, quick=False)
    yield ("checking it for `inspect`", SURVEY), partial(_survey, path, quick=True)


def _enlarged(source: Path, size: tuple[int, int]) -> Image.Image:
    large = Image.open(source).convert("RGB").resize(size, Image.Resampling.BILINEAR)
    return Image.blend(large, Image.effect_noise(size, 40).convert("RGB"), 0.1)


def _as_preview(image: Image.Image) -> bytes:
    image.save(file := io.BytesIO(), "JPEG", quality=80)
    return file.getvalue()


def _read(path: Path) -> object:
    return (photo := Photo(path)).rendition, photo.pixels(USUAL_SIZE)


def _survey(path: Path, quick: bool) -> object:
    os.utime(path)  # so that nothing is remembered of it
    return survey([path], quick=quick)
