"""A whole bundle as one ONNX file, for programs that have no tagsmith."""

import io
import json
from collections.abc import Sequence
from pathlib import Path

import ndonnx
import numpy as np
import onnx
import spox
from PIL import Image

from tagsmith.core.errors import TagsmithError
from tagsmith.datasets.demo import scene
from tagsmith.encoders.runtime import Graph
from tagsmith.photos.images import load_pixels
from tagsmith.tagging.outputs import replacing_only_our_own
from tagsmith.tagging.tagger import Tagger

TOLERANCE = 1e-3


def export(tagger: Tagger, path: Path, images: Sequence[Path] = ()) -> float:
    """Write the file, and return its largest difference from the bundle's probabilities.

    They are compared from image file to tags, on `images` or else on drawn scenes.
    """
    with replacing_only_our_own(path) as temporary:
        onnx.save(_whole_graph(tagger), temporary, format="protobuf")
        return _check(tagger, temporary, images or [_as_file(scene(n)[0]) for n in range(4)])


def _whole_graph(tagger: Tagger) -> onnx.ModelProto:
    bundle = tagger.bundle
    pixels = spox.argument(spox.Tensor(np.uint8, (1, bundle.size, bundle.size, 3)))
    vectors = [
        ndonnx.asarray(spox.inline(onnx.load(encoder.graph))(pixels)[encoder.output])
        for encoder in bundle.encoders
    ]
    x = ndonnx.concat([ndonnx.reshape(vector, (1, -1)) for vector in vectors], axis=1)
    for step in tagger.model.steps:
        x = type(step)(**{name: ndonnx.asarray(array) for name, array in vars(step).items()})(x)
    scores = ndonnx.reshape(x, (1, len(bundle.vocabulary)))
    model = spox.build({"pixels": pixels}, {"scores": scores.unwrap_spox()})
    metadata = {
        "labels": bundle.vocabulary,
        "thresholds": bundle.thresholds.best_f1,
        "precision_thresholds": bundle.thresholds.precision,
        "preprocessing": {
            "size": bundle.size,
            "steps": "apply the EXIF orientation; convert to RGB over white; "
            "stretch to size x size, bicubic; pass uint8 as 1 x size x size x 3",
        },
        "method": bundle.method,
        "measured": bundle.measured,
        "licences": {encoder.backbone: encoder.licence for encoder in bundle.encoders},
    }
    onnx.helper.set_model_props(model, {key: json.dumps(value) for key, value in metadata.items()})
    return model


def _check(tagger: Tagger, path: Path, images: Sequence[Path | bytes]) -> float:
    metadata = {p.key: json.loads(p.value) for p in onnx.load(path, "protobuf").metadata_props}
    run, size = Graph(path, "scores"), metadata["preprocessing"]["size"]
    theirs = np.array([run(load_pixels(image, size)) for image in images])
    ours = np.array(tagger.model(images))
    thresholds = np.array(tagger.bundle.thresholds.best_f1)
    differ = (theirs >= np.array(metadata["thresholds"])) != (ours >= thresholds)
    difference = float(np.abs(theirs - ours).max())
    if not difference <= TOLERANCE or (differ & (np.abs(ours - thresholds) > TOLERANCE)).any():
        raise TagsmithError(f"the export differs from the bundle by {difference:.4f}; not written")
    return difference


def _as_file(image: Image.Image) -> bytes:
    image.save(file := io.BytesIO(), "JPEG")
    return file.getvalue()
