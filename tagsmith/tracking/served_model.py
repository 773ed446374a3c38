"""The model that MLflow serves. MLflow stores this file as it is, and runs it to load the model."""

from typing import Any

import mlflow
import numpy as np
import pandas as pd
from mlflow.pyfunc.model import PythonModel

from tagsmith.tagging.decisions import Rule
from tagsmith.tagging.tagger import Tagger


class ServedTagger(PythonModel):
    def load_context(self, context: Any) -> None:
        self.tagger = Tagger.load(context.artifacts["bundle"])

    def predict(
        self, context: Any, model_input: pd.DataFrame, params: dict[str, Any] | None = None
    ) -> list[dict[str, Any]]:
        """A column `image` of files' bytes in; for each, {"tags": ...} or {"error": ...} out."""
        wanted = {name: value or None for name, value in (params or {}).items()}
        rule = Rule.of(self.tagger.bundle, **wanted)
        return [
            {"tags": rule(outcome)} if isinstance(outcome, np.ndarray) else {"error": str(outcome)}
            for outcome in self.tagger.model([bytes(image) for image in model_input["image"]])
        ]


mlflow.models.set_model(ServedTagger())
