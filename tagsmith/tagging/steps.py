"""The steps that a bundle may name. Loading one runs no other code."""

from pathlib import Path

from tagsmith.core.bundle import Bundle, damaged
from tagsmith.fusion.shortcut import Shortcut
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


def load_steps(bundle: Bundle, folder: Path) -> tuple[list[Step], Shortcut | None]:
    arrays = bundle.load_arrays(folder)
    try:
        shortcut = Shortcut(**arrays.pop()) if bundle.shortcut else None
        named = zip(bundle.steps, arrays, strict=True)
        return [STEPS[name](**fields) for name, fields in named], shortcut
    except (KeyError, TypeError) as error:
        raise damaged(folder, "its steps don't match its arrays") from error
