"""The model that MLflow serves. MLflow stores this file as it is, and runs it to load the model."""

from typing import Any

import mlflow
import pandas as pd
from mlflow.pyfunc.model import PythonModel
from tagsmith.data.images import UnreadableImageError
from tagsmith.delivery.decisions import Rule
from tagsmith.delivery.tagger import Tagger


class ServedTagger(PythonModel):
    def load_context(self, context: Any) -> None:
        self.tagger = Tagger.load(context.artifacts["bundle"])

    def predict(
        self, context: Any, model_input: pd.DataFrame, params: dict[str, Any] | None = None
    ) -> list[dict[str, Any]]:
        """A column `image` of files' bytes in; for each, {"tags": ...} or {"error": ...} out."""
        wanted = {name: value or None for name, value in (params or {}).items()}
        rule = Rule.of(self.tagger.bundle, **wanted)
        return [self._tag(image, rule) for image in model_input["image"]]

    def _tag(self, image: bytes, rule: Rule) -> dict[str, Any]:
        try:
            return {"tags": rule(self.tagger.scorer.of_image(bytes(image)))}
        except UnreadableImageError as error:
            return {"error": str(error)}


mlflow.models.set_model(ServedTagger())
