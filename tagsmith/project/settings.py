"""params.yaml, typed and checked."""

import difflib
from collections.abc import Collection
from itertools import product
from pathlib import Path
from typing import Annotated, Any, get_args

from pydantic import BaseModel, StringConstraints, ValidationError
from ruamel.yaml import YAML, YAMLError
from ruamel.yaml.nodes import MappingNode, Node, SequenceNode

from tagsmith.core.errors import TagsmithError
from tagsmith.core.settings import Settings
from tagsmith.datasets.settings import DatasetSettings
from tagsmith.encoders.devices import Device
from tagsmith.encoders.settings import ExtractorSettings
from tagsmith.fusion.settings import FusionSettings
from tagsmith.papers.cm_supplement.settings import ScratchSettings
from tagsmith.papers.deep_cc.settings import ChainSettings
from tagsmith.papers.densenet_crf.settings import CrfSettings, RuleSettings
from tagsmith.papers.training.settings import FinetuneSettings
from tagsmith.project.methods import METHODS

# Names become parts of paths, commands and DVC's dotted keys.
Name = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]*$")]

AS_TYPED = (
    "synonyms",
    "words",
    "descriptions",
    "targets",
    "image_column",
    "label_columns",
    "sheet",
    "separator",
)


class Run(Settings):
    datasets: list[Name]
    finetune: list[Name]
    extract: list[Name]
    extract_tuned: list[Name]
    train_ecc: list[Name]
    refine_crf: list[Name]
    train_cm: list[Name]
    train_fusion: list[Name]
    train: list[Name] = []

    @property
    def features(self) -> dict[str, list[str]]:
        """Each set of features, and the stages that lead to it."""
        return {name: [f"extract-{name}"] for name in self.extract} | {
            f"{name}_tuned": [f"finetune-{name}", f"extract_tuned-{name}"]
            for name in self.extract_tuned
        }

    @property
    def methods(self) -> dict[str, list[str]]:
        """Each method, and the stages that lead to it."""
        made = {f"cnn-{name}": [f"finetune-{name}"] for name in self.finetune}
        made |= {name: [f"train_cm-{name}"] for name in self.train_cm}
        for stage, kinds in (("train_ecc", ["svm", "ecc"]), ("train_fusion", ["fusion"])):
            for name in getattr(self, stage):
                stages = [*self.features.get(name, []), f"{stage}-{name}"]
                made |= {f"{kind}-{name}": stages for kind in kinds}
        for kind, name in product(self.train, self.extract):
            made[f"{kind}-{name}"] = [*self.features[name], f"train-{kind}-{name}"]
        for name in self.refine_crf:
            stages = [*made.get(name, []), f"refine_crf-{name}"]
            made |= {f"crf-{name}": stages, f"crf_pairs-{name}": stages}
        return made


class EstimatorSettings(Settings):
    file: Path | None = None
    """A Python file in the project that defines `estimator`. Without it, a built-in method."""
    settings: dict[str, Any] = {}


class MlflowSettings(Settings):
    pictures_to: str | None = None
    """The one server that may be sent the report, which holds copies of the photos."""


class Params(Settings):
    run: Run
    device: Device = "auto"
    cluster: str | None = None
    shared_folders: list[Path] = []
    datasets: dict[Name, DatasetSettings]
    extractors: dict[Name, ExtractorSettings] = {}
    networks: dict[Name, FinetuneSettings] = {}
    scratch: dict[Name, ScratchSettings] = {}
    ecc: ChainSettings
    rules: RuleSettings
    crf: CrfSettings
    fusion: FusionSettings
    estimators: dict[Name, EstimatorSettings] = {}
    mlflow: MlflowSettings = MlflowSettings()


def load_params(path: Path) -> Params:
    if not path.is_file():
        raise TagsmithError(f"{path.parent} is not a tagsmith project: it has no {path.name}")
    try:
        params = Params.model_validate(_read_yaml(path))
    except YAMLError as error:
        raise TagsmithError(f"{path} is not valid YAML: {' '.join(str(error).split())}") from error
    except ValidationError as error:
        # A misspelt key is also a missing one, and the misspelling is the better clue.
        first = min(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
        raise TagsmithError(f"{path}: {_describe(first)}") from error
    _check_run(params)
    return params


def _read_yaml(path: Path) -> Any:
    """People's words stay as they were typed: to YAML, 007 is the number 7, and 1.10 is 1.1."""

    def keep_as_typed(node: Node, typed: bool) -> None:
        if isinstance(node, MappingNode):
            for key, value in node.value:
                keep_as_typed(key, typed)
                keep_as_typed(value, typed or key.value in AS_TYPED)
        elif isinstance(node, SequenceNode):
            for item in node.value:
                keep_as_typed(item, typed)
        elif typed and str(node.tag).endswith((":int", ":float", ":bool", ":timestamp")):
            node.tag = "tag:yaml.org,2002:str"

    yaml = YAML(typ="safe", pure=True)
    if (document := yaml.compose(path.read_text(encoding="utf-8-sig"))) is None:
        return None
    keep_as_typed(document, typed=False)
    return yaml.constructor.construct_document(document)


def _check_run(params: Params) -> None:
    run = params.run
    features = "add it to run.extract, or its network to run.extract_tuned"
    inputs: dict[str, tuple[Collection[str], str]] = {
        "datasets": (params.datasets, "describe it under `datasets`"),
        "finetune": (params.networks, "describe it under `networks`"),
        "extract": (params.extractors, "describe it under `extractors`"),
        "extract_tuned": (run.finetune, "add it to run.finetune"),
        "train_ecc": (run.features, features),
        "train_fusion": (run.features, features),
        "train": ([*METHODS, *params.estimators], "describe it under `estimators`"),
        "train_cm": (params.scratch, "describe it under `scratch`"),
        "refine_crf": (
            run.model_copy(update={"refine_crf": []}).methods,
            "add what trains it to run.finetune, run.train_ecc, run.train_cm or run.train_fusion",
        ),
    }
    for stage, (choices, remedy) in inputs.items():
        for name in getattr(run, stage):
            if name not in choices:
                choose = f"choose from {', '.join(choices)}, or " if choices else ""
                raise TagsmithError(f"run.{stage}: nothing gives {name!r}; {choose}{remedy}")
    if not run.datasets:
        raise TagsmithError(f"run.datasets is empty; choose from {', '.join(params.datasets)}")
    if not run.methods:
        raise TagsmithError(
            "nothing to run; name something in run.train_fusion, run.train_ecc, run.finetune, "
            "run.train_cm or run.train"
        )


def _describe(fault: Any) -> str:
    key = ".".join(map(str, fault["loc"])) or "the file"
    if fault["type"] == "extra_forbidden":
        choices = list(_section(fault["loc"][:-1]).model_fields)
        close = difflib.get_close_matches(str(fault["loc"][-1]), choices, n=1)
        hint = f"did you mean {close[0]}? " if close else ""
        return f"unknown key {key}; {hint}The keys there are {', '.join(choices)}"
    if fault["type"] == "missing":
        return f"{key} is missing"
    return f"{key} is {fault['input']!r}: {fault['msg'].removeprefix('Value error, ')}"


def _section(location: tuple[str, ...]) -> type[BaseModel]:
    kind: Any = Params
    for key in location:
        kind = get_args(kind)[1] if get_args(kind) else kind.model_fields[key].annotation
    section: type[BaseModel] = kind
    return section
