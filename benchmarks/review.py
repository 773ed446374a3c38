"""`tagsmith review` with `best`, over HTTP. The large projects have 20 words and 2,000 answers, and
cached vectors that are Corel5k's, repeated with noise. Times are the median of five, to the page's
last byte; memory is the server's peak, with the text tower loaded. The new folder has 300 photos of
12 megapixels, and a cache that holds only the weights and their graphs; it is timed from the start
of the command, through adding a word, until the 24 questions and their pictures have arrived."""

import re
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median

import psutil
import requests
from PIL import Image

from benchmarks.common import Row, timed, voc_photos
from benchmarks.large_project import large_project, scratch_cache
from benchmarks.processes import reviewing, wait_until
from tagsmith import Project
from tagsmith.core.parallel import threaded

COUNTS = (10_000, 100_000)
WORDS = ("sky", "water", "tree", "people", "grass")


class Visitor:
    def __init__(self, address: str, server: psutil.Popen) -> None:
        self.origin, self.server, self._http = address.split("/?")[0], server, requests.Session()
        self._http.trust_env, self._http.headers["Origin"] = False, self.origin
        self._http.get(address)

    def get(self, path: str, **query: str) -> str:
        (response := self._http.get(self.origin + path, params=query)).raise_for_status()
        return response.text if "text" in response.headers["Content-Type"] else ""

    def post(self, path: str, **form: str | list[str]) -> str:
        (response := self._http.post(self.origin + path, form)).raise_for_status()
        return response.text

    def wait_for(self, condition: Callable[[], object]) -> None:
        wait_until(condition, self.server, seconds=900, pause=0.4)  # as often as a page asks


def measure() -> Iterator[Row]:
    small, large = map(_large, COUNTS)
    for what in small:
        yield {
            "": what,
            "10,000 photos": small[what],
            "100,000 photos": large[what],
            "a new folder": "",
        }
    yield {
        "": "first questions",
        "10,000 photos": "",
        "100,000 photos": "",
        "a new folder": _new_folder(),
    }


def _large(count: int) -> dict[str, str]:
    with scratch_cache() as home:
        project, start = large_project(home, count, words=20, answers=2000), time.perf_counter()
        with reviewing(project.folder) as served:
            visitor = Visitor(*served)
            visitor.wait_for(lambda: f"<small>{count:,} photos" in visitor.get("/"))
            row = {"start, until all photos count": f"{time.perf_counter() - start:.0f} s"}
            return row | times_of(visitor)


def times_of(visitor: Visitor) -> dict[str, str]:
    shown = {word: _shown(visitor.get("/teach", word=word)) for word in WORDS}
    visitor.get("/find", q="anything")  # loads the text tower
    requests_of: dict[str, Callable[[str], str]] = {
        "24 answers saved, and the next screen": lambda word: visitor.post(
            "/teach", word=word, shown=shown[word], yes=shown[word][::2]
        ),
        "search by word": lambda word: visitor.get("/find", q=word),
        "search by a new description": lambda word: visitor.get("/find", q=f"{word} at dusk"),
        "search by likeness": lambda word: visitor.get("/find", like=shown[word][0]),
    }
    status = Path(f"/proc/{visitor.server.pid}/status")
    return {
        what: f"{1000 * median(timed(partial(request, word))[0] for word in WORDS):.0f} ms"
        for what, request in requests_of.items()
    } | {"memory": f"{int(re.findall(r'VmHWM:(.*)kB', status.read_text())[0]) / 1024:,.0f} MB"}


def _new_folder() -> str:
    with scratch_cache() as home:
        (folder := home / "photos").mkdir()
        for photo in voc_photos(300):
            Image.open(photo).resize((4000, 3000)).save(folder / photo.name, quality=90)
        project, start = Project.create(home / "project", folder), time.perf_counter()
        with reviewing(project.folder) as served:
            visitor = Visitor(*served)
            visitor.wait_for(lambda: "New word" in visitor.get("/"))
            visitor.post("/words/add", word="dog")
            visitor.wait_for(lambda: _shown(visitor.get("/teach", word="dog")))
            pictures = [f"/photo/{p}/small" for p in _shown(visitor.get("/teach", word="dog"))]
            list(threaded(visitor.get, pictures))
            return f"{time.perf_counter() - start:.0f} s"


def _shown(page: str) -> list[str]:
    return re.findall('name="shown" value="(.*?)"', page)
