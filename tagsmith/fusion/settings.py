"""The settings of fusion; docs/parameters.md describes them."""

from tagsmith.core.settings import Settings


class FusionSettings(Settings):
    label_names: bool
    correlations: bool
    shortcut: bool = True
