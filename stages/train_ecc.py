"""Train Deep-CC's classifier chains on features, and independent SVMs to compare them with."""

from tagsmith.core.features import Features
from tagsmith.core.manifest import Manifest
from tagsmith.learning.normalised import Normalised
from tagsmith.learning.protocol import train
from tagsmith.papers.deep_cc.chains import ClassifierChains
from tagsmith.papers.deep_cc.svm import IndependentSVMs
from tagsmith.project.publishing import publish
from tagsmith.project.stage import run_stage
from tagsmith.project.workspace import Workspace


def main(space: Workspace, name: str) -> None:
    manifest, features = Manifest.load(space.manifest), Features.load(space.features(name))
    ecc = space.params.ecc
    methods = {
        "svm": IndependentSVMs(ecc.C),
        "ecc": ClassifierChains(ecc.chains, ecc.subset, ecc.C, random_state=ecc.seed),
    }
    for kind, method in methods.items():
        trained = train(Normalised(method), features, manifest)
        settings = {"features": name, kind: method.get_params()}
        publish(space, f"{kind}-{name}", trained, manifest, settings)


if __name__ == "__main__":
    run_stage(main)
