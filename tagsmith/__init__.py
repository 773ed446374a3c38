"""tagsmith learns to tag images with your own words."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from tagsmith.core.errors import TagsmithError
from tagsmith.core.privacy import switch_off_telemetry

if TYPE_CHECKING:
    from tagsmith.project.project import Project
    from tagsmith.tagging.tagger import Tagger

__all__ = ["Project", "Tagger", "TagsmithError"]
_HOMES = {"Project": "tagsmith.project.project", "Tagger": "tagsmith.tagging.tagger"}

switch_off_telemetry()


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that `tagsmith --help` and the stages don't pay for them.
    if name in _HOMES:
        return getattr(import_module(_HOMES[name]), name)
    raise AttributeError(name)
