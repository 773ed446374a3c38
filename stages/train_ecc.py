"""Train Deep-CC's classifier chains on features, and independent SVMs to compare them with."""

from stages.support.publishing import publish
from stages.support.runner import run_stage
from stages.support.workspace import Workspace
from tagsmith.core.features import Features
from tagsmith.core.manifest import Manifest
from tagsmith.methods.chains import ClassifierChains
from tagsmith.methods.protocol import train_on_features
from tagsmith.methods.svm import IndependentSVMs


def main(space: Workspace, name: str) -> None:
    manifest, features = Manifest.load(space.manifest), Features.load(space.features(name))
    ecc = space.params.ecc
    methods = {
        "svm": IndependentSVMs(ecc.C),
        "ecc": ClassifierChains(ecc.chains, ecc.subset, ecc.C, random_state=ecc.seed),
    }
    for kind, method in methods.items():
        trained = train_on_features(method, features, manifest)
        settings = {"features": name, kind: method.get_params()}
        publish(space, f"{kind}-{name}", trained, manifest, settings)


if __name__ == "__main__":
    run_stage(main)
