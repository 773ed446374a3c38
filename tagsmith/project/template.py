"""Where dvc.yaml, params.yaml and the stages are: inside the wheel, or at the checkout's root."""

from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
TEMPLATE = _PACKAGE / "template" if (_PACKAGE / "template").is_dir() else _PACKAGE.parent
