"""The settings of the three networks; docs/parameters.md describes them."""

from typing import Literal, Self

from pydantic import model_validator

from tagsmith.papers.training.settings import TrainingSettings


class ScratchSettings(TrainingSettings):
    architecture: Literal["cm_supplement", "plain_cnn", "dccnn"]
    dilation: bool = True
    supplement: bool = True
    inception: bool = True

    @model_validator(mode="after")
    def _switches_apply(self) -> Self:
        switched = not (self.dilation and self.supplement and self.inception)
        if switched and self.architecture != "cm_supplement":
            raise ValueError(
                "only cm_supplement has dilation, supplement and inception to turn off"
            )
        return self
