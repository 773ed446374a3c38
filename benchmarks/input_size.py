"""Fusion on VOC 2007's training photos with each `size`, scored on those same photos, each held
out. The small objects are bottles and potted plants. The time is that of embedding 64 photos."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.common import Row, manifest_of, paired_maps, timed
from tagsmith.encoders.embedding import run_graph
from tagsmith.encoders.extractors import extract
from tagsmith.encoders.settings import ExtractorSettings
from tagsmith.fusion.method import method
from tagsmith.learning.task import Task
from tagsmith.photos.identity import listed_photos

TRIALS = {"fast": (["dinov2-small"], 336), "best": (["siglip2-base", "dinov2-small"], 288)}
SMALL = ("bottle", "pottedplant")


def measure() -> Iterator[Row]:
    known = manifest_of("voc2007").only("train", "val")
    photos = listed_photos(known.paths(Path("data/voc2007/raw")), known.renditions)
    truth, small = known.targets(), [known.vocabulary.index(word) for word in SMALL]
    for preset, (backbones, larger) in TRIALS.items():
        scores, seconds = [], []
        for size in (larger, None):
            features = extract(ExtractorSettings(backbones=backbones, size=size), photos, "cpu")
            task = Task(features, known.meanings, {"label_names": True, "correlations": False})
            held_out = method(task).fit_photos(features.matrix, known).held_out_
            assert held_out is not None
            scores.append(held_out)
            runs = (vector for e in features.encoders for vector in run_graph(e, photos[:64]))
            seconds.append(timed(partial(list, runs))[0])
        ours, usual, gain = paired_maps(truth, *scores)
        yield {
            "preset": f"`{preset}`, {larger} against 224",
            "mAP": f"{ours} against {usual}: {gain}",
            "small objects": paired_maps(truth[:, small], *(s[:, small] for s in scores))[2],
            "time": f"{seconds[0] / seconds[1]:.1f} times",
        }
