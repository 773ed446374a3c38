"""The model that MLflow serves. MLflow stores this file as it is, and runs it to load the model.

A program that has imported another tagsmith runs it with that one, and not with the code stored
beside it, so it may use only what the manual documents.
"""

import base64
import binascii
from typing import Any

import mlflow
import pandas as pd
from mlflow.pyfunc.model import PythonModel

from tagsmith import Tagger


class ServedTagger(PythonModel):
    def load_context(self, context: Any) -> None:
        self.tagger = Tagger.load(context.artifacts["bundle"])

    def predict(
        self, context: Any, model_input: pd.DataFrame, params: dict[str, Any] | None = None
    ) -> list[dict[str, Any]]:
        """A column `image` of files' bytes in; for each, {"tags": ...} or {"error": ...} out."""
        wanted = {name: value or None for name, value in (params or {}).items()}
        results = self.tagger.tag(list(map(_decoded, model_input["image"])), **wanted)
        return [{"error": r.error} if r.error else {"tags": r.tags} for r in results]


def _decoded(image: bytes) -> bytes:
    """MLflow undoes the base64 of a request's `dataframe_records`, but not of its `inputs`."""
    try:
        return base64.b64decode(image, validate=True)
    except binascii.Error:  # as for every image file, which holds other bytes
        return bytes(image)


mlflow.models.set_model(ServedTagger())
