"""The addresses of MLflow's pages."""

from urllib.parse import urlencode

from mlflow import MlflowClient

from tagsmith.tracking.runs import KEY

IN_VIEW = ("val_map", "test_map", "test_precision_thresholded", "test_recall_thresholded")


def runs_pages(store: str) -> dict[str, str]:
    """For each experiment that has runs of ours: its table, with the best run first."""
    client = MlflowClient(store)
    query = urlencode(
        {
            "workflowType": "machine_learning",
            "orderByKey": "metrics.`val_map`",
            "orderByAsc": "false",
            "selectedColumns": ",".join(f"metrics.`{name}`" for name in IN_VIEW),
        }
    )
    return {
        experiment.name: f"#/experiments/{experiment.experiment_id}/runs?{query}"
        for experiment in client.search_experiments()
        if client.search_runs([experiment.experiment_id], f"tags.`{KEY}` != ''", max_results=1)
    }
