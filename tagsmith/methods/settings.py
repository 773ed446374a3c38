"""The settings of the methods; docs/parameters.md describes them."""

from pydantic import Field

from tagsmith.core.settings import Settings


class ChainSettings(Settings):
    chains: int = Field(default=10, ge=1)
    subset: float = Field(default=0.67, gt=0, le=1)
    C: float = Field(default=1.0, gt=0)
    seed: int = Field(default=0, ge=0)


class RuleSettings(Settings):
    min_support: float = Field(default=0.002, gt=0, le=1)
    min_confidence: float = Field(default=0.0, ge=0, le=1)


class CrfSettings(Settings):
    pair_penalty: float = Field(default=10.0, gt=0)


class FusionSettings(Settings):
    label_names: bool = True
    correlations: bool = True
