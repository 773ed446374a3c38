import pandas as pd

from tagsmith.labels.spreadsheet import write_csv
from tagsmith.tracking.record import word_metrics


def test_every_word_gets_a_name_of_its_own_that_mlflow_takes(tmp_path):
    from mlflow.utils.validation import _validate_metric_name

    words = [
        "sailing boat",
        "C++",
        "C##",
        "+new",
        "..",
        "a/b",
        "rock 'n' roll",
        "किताब",
        "犬",
        "NA",
    ]
    table = pd.DataFrame({"label": [*words, "unseen"], "ap": [0.5] * len(words) + [None]})
    write_csv(table.assign(precision=table.ap, recall=table.ap / 2), tmp_path / "words.csv")
    metrics = word_metrics(tmp_path / "words.csv")
    assert len(metrics) == 3 * len(words)
    assert (metrics["word/sailing boat/ap"], metrics["word/犬/recall"]) == (0.5, 0.25)
    for name in metrics:
        _validate_metric_name(name)
