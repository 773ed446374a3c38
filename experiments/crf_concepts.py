"""The CRF paper's Table 1 on the paper's own concepts, as far as our data set has them."""

from typing import Any

from tagsmith.core.intervals import bootstrap_weights
from tagsmith.core.manifest import Manifest
from tagsmith.core.metrics import Counts
from tagsmith.evaluation.refinement import RULES, summary
from tagsmith.project.results import evaluations_of
from tagsmith.project.workspace import Workspace

CLAIMED = {  # F1 without and with the CRF. The paper's name for tree is trees
    "building": (0.9294, 0.9573),
    "sidewalk": (0.9077, 0.9364),
    "sky": (0.8942, 0.9289),
    "road": (0.8545, 0.9040),
    "car": (0.8050, 0.8506),
    "window": (0.7457, 0.8056),
    "wheel": (0.6758, 0.7557),
    "tree": (0.6215, 0.7049),
    "door": (0.5615, 0.6356),
    "person": (0.5518, 0.6124),
}


def on_the_papers_concepts(space: Workspace, base: str) -> dict[str, Any]:
    manifest, methods = Manifest.load(space.manifest), [base, f"crf-{base}", f"crf_pairs-{base}"]
    evaluations = evaluations_of(space, manifest, methods)
    shared = [concept for concept in CLAIMED if concept in manifest.vocabulary]
    columns = [manifest.vocabulary.index(concept) for concept in shared]
    targets = evaluations[base].test.targets
    weights, rules = bootstrap_weights(len(targets)), {}
    for name, rule in RULES.items():
        before, after, pairs = (Counts.of(targets, rule(evaluations[m]), weights) for m in methods)
        sides = {
            "before": before.f1,
            "after": after.f1,
            "gain": after.f1 - before.f1,
            "pairs": pairs.f1 - before.f1,
            "precision_gain": after.precision - before.precision,
            "recall_gain": after.recall - before.recall,
        }
        rules[name] = {side: summary(figures[:, columns]) for side, figures in sides.items()}
    return {"claimed": {concept: CLAIMED[concept] for concept in shared}, "rules": rules}
