"""The steps that a bundle may name. Loading one runs no other code."""

from pathlib import Path

from tagsmith.core.bundle import Bundle, damaged
from tagsmith.fusion.step import Fusion
from tagsmith.learning.steps.calibration import Calibration
from tagsmith.learning.steps.converted import Converted
from tagsmith.learning.steps.linear import Columns, Linear, Normalise
from tagsmith.learning.steps.step import Step
from tagsmith.papers.deep_cc.voting import Chains
from tagsmith.papers.densenet_crf.inference import Refinement

STEPS: dict[str, type[Step]] = {
    step.__name__: step
    for step in (Columns, Normalise, Linear, Calibration, Chains, Refinement, Fusion, Converted)
}


def load_steps(bundle: Bundle, folder: Path) -> list[Step]:
    arrays = bundle.load_arrays(folder)
    try:
        return [STEPS[name](**fields) for name, fields in zip(bundle.steps, arrays, strict=True)]
    except (KeyError, TypeError) as error:
        raise damaged(folder, "its steps don't match its arrays") from error
