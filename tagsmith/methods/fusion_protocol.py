"""Training fusion on a data set. Unlike other methods, it scores the training images too."""

from dataclasses import asdict

import numpy as np
from sklearn.base import clone

from tagsmith.core.features import Features
from tagsmith.core.manifest import Manifest
from tagsmith.methods.fusion import FusionTagger
from tagsmith.methods.protocol import Trained


def train_fusion(fusion: FusionTagger, features: Features, manifest: Manifest) -> Trained:
    def fit(method: FusionTagger, *splits: str) -> FusionTagger:
        known = manifest.only(*splits)
        return method.fit(features.matrix[manifest.rows_in(*splits)], known.targets(), known.groups)

    val, test = manifest.rows_in("val"), manifest.rows_in("test")
    tuned = fit(clone(fusion), "train")
    on_val = tuned.predict_proba(features.matrix[val])
    choices, gains = tuned.choices_, tuned.correlation_gains_
    del tuned
    final = fit(clone(fusion).set_params(choices=choices), "train", "val")

    scores = np.empty((len(manifest), len(manifest.vocabulary)), np.float32)
    scores[~test] = final.held_out_
    scores[val], scores[test] = on_val, final.predict_proba(features.matrix[test])
    details = {
        "choices": asdict(choices),
        "correlation_gains": gains,
        "label_names_used": int(final.named_.sum()),
    }
    return Trained(features.encoders, final.steps_, manifest, scores, details)
