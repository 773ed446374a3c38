"""MLflow: runs, the registry and serving."""
