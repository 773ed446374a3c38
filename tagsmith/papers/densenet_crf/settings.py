"""The settings of the rules and the CRF; docs/parameters.md describes them."""

from pydantic import Field

from tagsmith.core.settings import Settings


class RuleSettings(Settings):
    min_support: float = Field(gt=0, le=1)
    min_confidence: float = Field(ge=0, le=1)


class CrfSettings(Settings):
    pair_penalty: float = Field(gt=0)
