"""The settings of the chains; docs/parameters.md describes them."""

from pydantic import Field, StrictInt

from tagsmith.core.settings import Settings


class ChainSettings(Settings):
    chains: StrictInt = Field(ge=1)
    subset: float = Field(gt=0, le=1)
    C: float = Field(gt=0)
    seed: StrictInt = Field(ge=0)
