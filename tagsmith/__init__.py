"""tagsmith learns to tag images with your own words."""

from typing import TYPE_CHECKING, Any

from tagsmith.core.errors import TagsmithError

if TYPE_CHECKING:
    from tagsmith.tagging.tagger import Tagger

__all__ = ["Tagger", "TagsmithError"]


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that `tagsmith --help` and the stages don't pay for it.
    if name == "Tagger":
        from importlib import import_module

        return import_module("tagsmith.tagging.tagger").Tagger
    raise AttributeError(name)
