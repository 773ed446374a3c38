"""The model that MLflow serves. MLflow stores this file as it is, and runs it to load the model."""

from typing import Any

import mlflow
from mlflow.pyfunc.model import PythonModel

from tagsmith.data.images import UnreadableImageError
from tagsmith.delivery.decisions import Rule
from tagsmith.delivery.tagger import Tagger


class ServedTagger(PythonModel):
    def load_context(self, context: Any) -> None:
        self.tagger = Tagger.load(context.artifacts["bundle"])

    # MLflow would read annotations here as the model's signature.
    def predict(self, context, model_input, params=None):  # type: ignore[no-untyped-def]  # noqa: ANN001, ANN201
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
