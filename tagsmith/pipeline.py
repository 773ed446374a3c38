"""Where the stages are. Every project's `stages/__init__.py` imports this, so it can't move."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
TEMPLATE = _PACKAGE / "template" if (_PACKAGE / "template").is_dir() else _PACKAGE.parent
"""Holds dvc.yaml, params.yaml and the stages: inside the wheel, or at the checkout's root."""
