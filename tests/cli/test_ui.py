import os

import pytest

from tagsmith.cli.tracking import ui


def test_mlflow_runs_in_this_process_since_windows_cannot_replace_one(tmp_path, monkeypatch):
    (tmp_path / "mlflow.db").touch()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(os, "environ", dict(os.environ))
    started = []
    for replacing in ("execv", "execve"):
        monkeypatch.setattr(os, replacing, lambda *_: pytest.fail("the process was replaced"))
    monkeypatch.setattr("mlflow.cli.cli", lambda arguments, _: started.append(" ".join(arguments)))
    ui(port=5123)
    [command] = started
    assert command.startswith("ui ")
    assert "--host 127.0.0.1 --port 5123" in command
