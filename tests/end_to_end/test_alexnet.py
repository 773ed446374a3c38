"""Deep-CC as `make papers` would run it on AlexNet, from a local file of torchvision's layout."""

import pandas as pd
import pytest
import torch
from helpers import editing_params, run
from torchvision.models import alexnet

from tagsmith import Project, Tagger

pytestmark = pytest.mark.slow


def test_deep_cc_runs_from_a_local_file_of_alexnets_weights(scenes, tmp_path):
    folder = Project.create(tmp_path / "project", scenes, unlisted="no").folder
    torch.manual_seed(0)
    torch.save(alexnet().state_dict(), folder / "alexnet.pth")
    with editing_params(folder) as params:
        local = {"weights": "alexnet.pth"}
        params["extractors"]["alexnet"] = local | {"backbones": ["alexnet"]}
        tuning = {"backbone": "alexnet", "tune": "all", "loss": "softmax", "crops": True}
        params["networks"] = {"alexnet": local | tuning | {"epochs": 1}}
        params["run"] |= {stage: ["alexnet"] for stage in ("finetune", "extract", "extract_tuned")}
        params["run"] |= {"train_ecc": ["alexnet", "alexnet_tuned"], "train_fusion": []}
    run(folder, "dvc", "repro", "evaluate")

    scores = pd.read_parquet(folder / "data/images/scores/ecc-alexnet_tuned.parquet")
    assert not scores.equals(pd.read_parquet(folder / "data/images/scores/ecc-alexnet.parquet"))
    assert len(list(folder.glob("reports/metrics/images/*alexnet*.json"))) == 5
    tested = Project.open(folder).manifest().only("test").ids[0]
    [result] = Tagger.load(folder / "models/images/methods/ecc-alexnet_tuned").tag(scenes / tested)
    assert result.scores == pytest.approx(scores.loc[tested].to_dict(), abs=2e-3)
