"""Refine a method's scores with the paper's CRF, and with one that learns a weight per pair."""

from dataclasses import replace

import pandas as pd

from tagsmith.core.bundle import Bundle
from tagsmith.core.manifest import Manifest
from tagsmith.core.scores import load_scores
from tagsmith.learning.protocol import Trained
from tagsmith.papers.densenet_crf.crf import ConceptCRF
from tagsmith.papers.densenet_crf.rules import confidence_matrix
from tagsmith.project.publishing import Result, publish
from tagsmith.project.stage import run_stage
from tagsmith.project.workspace import Workspace
from tagsmith.tagging.steps import load_steps


def main(space: Workspace, name: str) -> None:
    manifest, scores = Manifest.load(space.manifest), load_scores(space.scores(name))
    bundle = Bundle.load(space.bundle(name))
    steps, _ = load_steps(bundle, space.bundle(name))
    base = Trained(
        bundle.encoders,
        steps,
        manifest.select(list(scores.index)),
        scores.to_numpy(),
        unusable=bundle.unusable,
    )
    confidence = confidence_matrix(
        pd.read_parquet(space.data("rules.parquet")), manifest.vocabulary
    )
    for kind, penalty in (("crf", None), ("crf_pairs", space.params.crf.pair_penalty)):
        crf = ConceptCRF(confidence, penalty)
        trained = base.followed_by(crf)
        details = {"a1": round(crf.a1_, 4), "a2": round(crf.a2_, 4)}
        settings = bundle.settings | {
            "rules": space.params.rules.model_dump(),
            "crf": {"refines": name, "pair_penalty": penalty},
        }
        publish(
            space, Result(f"{kind}-{name}", replace(trained, details=details), manifest, settings)
        )


if __name__ == "__main__":
    run_stage(main)
