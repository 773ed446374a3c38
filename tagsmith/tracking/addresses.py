"""The address of an experiment's runs in MLflow, whose front page shows only GenAI traces."""

import json

from mlflow import MlflowClient

from tagsmith.tracking.runs import KEY

IN_VIEW = ("val_map", "test_map", "test_precision_thresholded", "test_recall_thresholded")
COLUMNS = [f"metrics.`{name}`" for name in IN_VIEW]
VIEW_TAG = "mlflow.sharedViewState.tagsmith"
VIEW = {
    "orderByKey": "metrics.`val_map`",
    "orderByAsc": False,
    "selectedColumns": COLUMNS,
    "columnOrder": COLUMNS,
    "columnWidths": dict.fromkeys(COLUMNS, 100),
}
"""An address can't choose columns, but can name a view that the experiment holds."""


def runs_pages(store: str) -> dict[str, str]:
    """For each experiment that has runs of ours: its table, with the best run first."""
    client, pages = MlflowClient(store), {}
    for experiment in client.search_experiments():
        number = experiment.experiment_id
        if client.search_runs([number], f"tags.`{KEY}` != ''", max_results=1):
            if VIEW_TAG not in experiment.tags:
                client.set_experiment_tag(number, VIEW_TAG, json.dumps(VIEW))
            query = "workflowType=machine_learning&viewStateShareKey=tagsmith"
            pages[experiment.name] = f"#/experiments/{number}/runs?{query}"
    return pages
