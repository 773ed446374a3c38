"""docs/performance.md, from the committed results."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.common import RESULTS, Row
from tagsmith.core.files import read_json, write_text

SECTIONS = {
    "Learning from few labels": {
        "teaching": "Keywords, bare words and answers",
        "guide": "Words with `fast`",
        "completion": "Completing keywords",
        "learning_curve": "Complete labels on few photos",
    },
    "Accuracy": {
        "fusion_cv": "Fusion against plain kernel ridge regression",
        "recall": "Asking for a recall",
        "audit": "Finding wrong labels",
        "intervals": "How often the intervals hold the truth",
        "precision": "What 8-bit embeddings cost",
        "shortcut": "What the shortcut costs",
        "input_size": "A larger input",
        "portability": "Other processors",
    },
    "Training speed": {
        "project": "Training and questions in Python",
        "review": "The review page",
        "training": "From photos to a model",
        "fusion_scale": "Many words",
        "chains": "Classifier chains",
        "crf": "The CRF",
        "finetuning": "Fine-tuning",
        "gpu": "Fine-tuning on a GPU",
    },
    "Tagging speed": {
        "tagging": "New photos",
        "reading": "Reading photos",
        "gpu_tagging": "On a GPU",
        "scale": "Large folders",
        "startup": "Start-up",
        "serving": "Serving",
        "cluster": "On a cluster",
    },
}
INTRODUCTION = """# Performance

`make bench` writes this page, and `make bench ONLY=NAME` measures one table. `teaching`,
`training`, `precision`, `input_size`, `portability`, `gpu` and `gpu_tagging` run only when named.
Most benchmarks read what `make results` made. Each comparison runs both sides on one machine, and
memory is the peak of the largest process. Times compare only between tables that name the same
processor. On the one without VNNI, all but `tagging`, `chains` and `cluster` timed release 0.1.0.
[Limits](limits.md#speed) says where the time goes.
"""


def write_page() -> None:
    lines = [INTRODUCTION]
    for section, titles in SECTIONS.items():
        lines += [f"## {section}", ""]
        for name, title in titles.items():
            if (path := RESULTS / f"{name}.json").exists():
                record = read_json(path)
                lines += [f"### {title}", "", *_table(record["rows"])]
                lines += [f"{record['method']} (`{name}`, on {record['hardware']}.)", ""]
            if (path := RESULTS / f"{name}.no-vnni.json").exists():
                record = read_json(path)
                lines += [f"On {record['hardware']} without VNNI:", "", *_table(record["rows"])]
    write_text(Path("docs/performance.md"), "\n".join(lines))


def _table(rows: list[Row]) -> Iterator[str]:
    headings = [heading for heading in rows[0] if any(row[heading] for row in rows)]
    for cells in (headings, ["---"] * len(headings), *([r[h] for h in headings] for r in rows)):
        yield f"| {' | '.join(cells)} |"
    yield ""
