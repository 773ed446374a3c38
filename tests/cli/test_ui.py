import os
import subprocess
import sys

import pytest
from helpers import TAGSMITH, chromium, run

from benchmarks.processes import background, free_port, listening, wait_until
from tagsmith.cli.tracking import ui

pytestmark = pytest.mark.slow
LOG = """
from pathlib import Path
from tagsmith.tracking.record import RunRecord
from tagsmith.tracking.runs import tracker_for

with tracker_for(Path.cwd()) as tracker:
    for method, score in (("better", 0.875), ("worse", 0.625)):
        metrics, words = {"val_map": score, "test_map": score - 0.5}, {"word/cat/ap": score}
        tracker.log(RunRecord("images", method, {"data_hash": "1"}, metrics, word_metrics=words))
"""


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    run(folder := tmp_path_factory.mktemp("runs"), sys.executable, "-c", LOG)
    return folder


def test_the_printed_address_shows_the_runs_and_their_metrics_the_best_first(project):
    command = (*TAGSMITH, "ui", "--port", port := free_port())
    with background(project, *command, stdout=subprocess.PIPE) as server, chromium() as browser:
        address = server.stdout.readline().decode().split()[1]
        wait_until(lambda: listening(port), server)
        (page := browser.new_page(viewport={"width": 1440, "height": 900})).route(
            lambda url: not url.startswith(f"http://127.0.0.1:{port}/"), lambda route: route.abort()
        )
        page.goto(address, timeout=120_000)
        page.get_by_text("0.125").wait_for(timeout=120_000)
        best, worst = (page.get_by_text(score).bounding_box() for score in ("0.875", "0.625"))
        assert best["y"] < worst["y"]
        assert best["x"] + best["width"] < 1440


def test_mlflow_runs_in_this_process_since_windows_cannot_replace_one(project, monkeypatch):
    monkeypatch.chdir(project)
    monkeypatch.setattr(os, "environ", dict(os.environ))
    started = []
    for replacing in ("execv", "execve"):
        monkeypatch.setattr(os, replacing, lambda *_: pytest.fail("the process was replaced"))
    monkeypatch.setattr("mlflow.cli.cli", lambda arguments, _: started.append(" ".join(arguments)))
    ui(port=5123)
    [command] = started
    assert command.startswith("ui ")
    assert "--host 127.0.0.1 --port 5123" in command
