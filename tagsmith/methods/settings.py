"""The settings of the methods; docs/parameters.md describes them."""

from pydantic import Field, StrictInt

from tagsmith.core.settings import Settings


class ChainSettings(Settings):
    chains: StrictInt = Field(ge=1)
    subset: float = Field(gt=0, le=1)
    C: float = Field(gt=0)
    seed: StrictInt = Field(ge=0)


class RuleSettings(Settings):
    min_support: float = Field(gt=0, le=1)
    min_confidence: float = Field(ge=0, le=1)


class CrfSettings(Settings):
    pair_penalty: float = Field(gt=0)


class FusionSettings(Settings):
    label_names: bool
    correlations: bool
