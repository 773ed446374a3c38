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
from spox.opset.ai.onnx import v20 as op

from tagsmith.core.errors import TagsmithError
from tagsmith.datasets.demo import scene
from tagsmith.encoders.runtime import Graph
from tagsmith.photos.images import load_pixels, preprocessing
from tagsmith.tagging.decisions import Rule
from tagsmith.tagging.outputs import replacing_only_our_own
from tagsmith.tagging.tagger import Tagger

TOLERANCE = 1e-3


def export(tagger: Tagger, rule: Rule, path: Path, images: Sequence[Path] = ()) -> float:
    """Write the file, and return its largest difference from the bundle's probabilities.

    They are compared from image file to tags, on `images` or else on drawn scenes.
    """
    with replacing_only_our_own(path) as temporary:
        onnx.save(_whole_graph(tagger, rule), temporary, format="protobuf")
        return _check(tagger, rule, temporary, images or [_as_file(scene(n)[0]) for n in range(4)])


def _whole_graph(tagger: Tagger, rule: Rule) -> onnx.ModelProto:
    bundle = tagger.bundle
    graphs = [spox.inline(onnx.load(encoder.graph)) for encoder in bundle.encoders]

    def score(image: spox.Var) -> list[spox.Var]:
        alone = op.reshape(image, op.const([1, bundle.size, bundle.size, 3]))
        vectors = [
            ndonnx.reshape(ndonnx.asarray(graph(alone)[encoder.output]), (1, encoder.width))
            for graph, encoder in zip(graphs, bundle.encoders, strict=True)
        ]
        x = ndonnx.concat(vectors, axis=1)
        for step in tagger.model.steps:
            x = step.traced(x)
        return [ndonnx.reshape(x, (len(bundle.vocabulary),)).unwrap_spox()]

    # One image at a time: 8-bit layers take their range from all that they see at once.
    pixels = spox.argument(spox.Tensor(np.uint8, ("images", bundle.size, bundle.size, 3)))
    [scores] = op.scan([pixels], body=score, num_scan_inputs=1)
    model = spox.build({"pixels": pixels}, {"scores": scores})
    metadata = {
        "labels": bundle.vocabulary,
        "thresholds": rule.thresholds.tolist(),
        "targets": {w: dict(record.target) for w, record in bundle.words.items() if record.target},
        "cautions": rule.cautions,
        "withheld": bundle.withheld,
        "precision_thresholds": bundle.thresholds.precision,
        "recall_thresholds": {
            level: Rule.of(bundle, recall=float(level)).thresholds.tolist()
            for level in bundle.thresholds.recall
        },
        "preprocessing": preprocessing(bundle.size),
        "method": bundle.method,
        "measured": bundle.measured,
        "licences": {encoder.backbone: encoder.licence for encoder in bundle.encoders},
    }
    onnx.helper.set_model_props(model, {key: json.dumps(value) for key, value in metadata.items()})
    return model


def _check(tagger: Tagger, rule: Rule, path: Path, images: Sequence[Path | bytes]) -> float:
    metadata = {p.key: json.loads(p.value) for p in onnx.load(path, "protobuf").metadata_props}
    run, size = Graph(path, "scores"), metadata["preprocessing"]["size"]
    theirs = np.array([run(load_pixels(image, size)) for image in images])
    ours, thresholds = np.array(tagger.model.thorough(images)), rule.thresholds
    differ = (theirs >= np.array(metadata["thresholds"])) != (ours >= thresholds)
    difference = float(np.abs(theirs - ours).max())
    if not difference <= TOLERANCE or (differ & (np.abs(ours - thresholds) > TOLERANCE)).any():
        raise TagsmithError(f"the export differs from the bundle by {difference:.4f}; not written")
    return difference


def _as_file(image: Image.Image) -> bytes:
    image.save(file := io.BytesIO(), "JPEG")
    return file.getvalue()
