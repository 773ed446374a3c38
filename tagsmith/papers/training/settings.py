"""The settings of trained networks; docs/parameters.md describes them."""

from pathlib import Path
from typing import Literal

from pydantic import Field, field_validator

from tagsmith.core.settings import Settings
from tagsmith.encoders.backbones import BACKBONES


class TrainingSettings(Settings):
    loss: Literal["bce", "softmax", "asymmetric", "squared_error"] = "bce"
    optimizer: Literal["adamw", "sgd"] = "adamw"
    learning_rate: float = Field(default=1e-4, gt=0)
    schedule: Literal["constant", "warm_up", "cosine"] = "constant"
    weight_decay: float = Field(default=0.01, ge=0)
    batch_size: int = Field(default=32, ge=2)
    dropout: float = Field(default=0.5, ge=0, lt=1)
    epochs: int = Field(default=20, ge=1)
    patience: int = Field(default=5, ge=1)
    augment: bool = True
    seed: int = 0


class FinetuneSettings(TrainingSettings):
    backbone: str
    weights: Path | None = None
    tune: Literal["head", "last_block", "all"] = "last_block"
    head_learning_rate: float | None = Field(default=None, gt=0)
    crops: bool = False

    @field_validator("backbone")
    @classmethod
    def _not_a_preset(cls, name: str) -> str:
        if name in BACKBONES and BACKBONES[name].has_fast_path:
            raise ValueError("the presets' backbones stay frozen; name alexnet or a timm model")
        return name
