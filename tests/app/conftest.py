import json
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import psutil
import pytest
from helpers import chromium

from benchmarks.processes import reviewing


@dataclass
class Server:
    folder: Path
    address: str
    process: psutil.Popen

    @property
    def origin(self):
        return self.address.split("/?")[0]

    def answers(self):
        lines = (
            line for f in self.folder.glob("answers/*/*") for line in f.read_text().splitlines()
        )
        return list(map(json.loads, lines))


@pytest.fixture
def serve():
    with ExitStack() as stack:
        yield lambda project: Server(
            project.folder, *stack.enter_context(reviewing(project.folder))
        )


@pytest.fixture
def visit():
    """Opens a tab. No page may raise an error, open a dialog or ask for anything from outside."""
    faults = []

    def block(route):
        faults.append(route.request.url)
        route.abort()

    def visit(server, **options):
        page = browser.new_page(**{"viewport": {"width": 1400, "height": 1100}} | options)
        page.set_default_timeout(120_000)
        page.route(lambda url: not url.startswith(f"{server.origin}/"), block)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("dialog", lambda dialog: faults.append(dialog.message))
        page.on("console", lambda m: "Content Security" in m.text and faults.append(m.text))
        page.goto(server.address)
        return page

    with chromium() as browser:
        yield visit
    assert faults == []
