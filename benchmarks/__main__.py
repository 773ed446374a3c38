"""`python -m benchmarks [NAME...]`: measure, and write docs/performance.md."""

import sys
from importlib import import_module

from benchmarks.common import RESULTS, hardware, has_vnni
from benchmarks.page import SECTIONS, write_page
from tagsmith.core.errors import plain_errors
from tagsmith.core.files import write_json

ON_REQUEST = (
    "teaching",
    "training",
    "precision",
    "input_size",
    "portability",
    "gpu",
    "gpu_tagging",
)
"""These take an hour, or need QEMU or a card."""
DEFAULT = [name for names in SECTIONS.values() for name in names if name not in ON_REQUEST]

with plain_errors():
    for name in sys.argv[1:] or DEFAULT:
        module = import_module(f"benchmarks.{name}")
        rows = []
        for row in module.measure():
            print(row, flush=True)
            rows.append(row)
        record = {"method": " ".join(str(module.__doc__).split()), "hardware": hardware()}
        kind = ".no-vnni" if name == "tagging" and not has_vnni() else ""  # the page shows both
        write_json(RESULTS / f"{name}{kind}.json", record | {"rows": rows})
    write_page()
