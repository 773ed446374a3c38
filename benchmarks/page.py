"""docs/performance.md, from the committed results."""

from pathlib import Path

from benchmarks.common import RESULTS
from tagsmith.core.files import read_json, write_text

INTRODUCTION = """# Performance

`make bench` writes this page; `make bench ONLY="chains crf"` measures only those. `training`,
`precision`, `portability` and `gpu` run only when named. Most benchmarks read what `make results`
made. Each comparison runs both sides on one machine, and memory is the peak of the largest process.
[Limits](limits.md#speed) says where the time goes.
"""


def write_page(names: list[str]) -> None:
    paths = {name: RESULTS / f"{name}.json" for name in names}
    records = {name: read_json(path) for name, path in paths.items() if path.exists()}
    table = ["| benchmark | what | tagsmith | alternative | gain |", "| --- " * 5 + "|"] + [
        f"| {name} | {' | '.join(row.values())} |"
        for name, record in records.items()
        for row in record["rows"]
    ]
    methods = [
        f"- **{name}** ({record['hardware']}). {record['method']}"
        for name, record in records.items()
    ]
    lines = [INTRODUCTION, *table, "", "## Method", "", *methods, ""]
    write_text(Path("docs/performance.md"), "\n".join(lines))
