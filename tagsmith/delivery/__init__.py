"""Putting a model to work: tagging, XMP, ONNX and MLflow."""
