from pathlib import Path

import psutil
import pytest


@pytest.mark.slow
def test_the_new_database_is_closed_before_it_is_renamed_as_windows_needs(tmp_path, monkeypatch):
    from tagsmith.tracking.runs import tracker_for

    replace, still_open = Path.replace, []

    def watched(path, target):
        still_open.append(str(path) in [file.path for file in psutil.Process().open_files()])
        return replace(path, target)

    monkeypatch.setattr(Path, "replace", watched)
    monkeypatch.setattr(
        "mlflow.set_tracking_uri", lambda uri: monkeypatch.setenv("MLFLOW_TRACKING_URI", uri)
    )
    with tracker_for(tmp_path):
        assert still_open == [False]
