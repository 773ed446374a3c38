"""Writing tagging results, one at a time, in each output format."""

import csv
import json
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TextIO

from tagsmith.core.errors import TagsmithError
from tagsmith.core.parallel import batches
from tagsmith.core.progress import printable
from tagsmith.labels.spreadsheet import as_text
from tagsmith.tagging.outputs import replacing_only_our_own
from tagsmith.tagging.tagger import Tagged


def write_table(results: Iterable[Tagged], file: TextIO) -> None:
    width = 0
    for result in results:
        tags = ", ".join(f"{label} {score:.2f}" for label, score in result.tags.items())
        width = max(width, min(len(result.path), 60))
        outcome = f"skipped: {result.error}" if result.error else tags or "(no tags)"
        print(printable(f"{result.path:{width}}  {outcome}"), file=file)


def write_csv(results: Iterable[Tagged], file: TextIO) -> None:
    table = csv.writer(file, lineterminator="\n")
    table.writerow(["path", "tags", "scores", "error"])
    for result in results:
        quoted = (
            '"{}"'.format(tag.replace('"', '""')) if {";", '"'} & set(tag) else tag
            for tag in result.tags
        )
        scores = "; ".join(f"{score:.3f}" for score in result.tags.values())
        table.writerow(map(as_text, [result.path, "; ".join(quoted), scores, result.error or ""]))


def write_jsonl(results: Iterable[Tagged], file: TextIO) -> None:
    for result in results:
        print(json.dumps(result.as_json()), file=file)


def write_parquet(results: Iterable[Tagged], path: Path) -> None:
    import pyarrow as pa
    from pyarrow import parquet

    text = pa.string()
    schema = pa.schema(
        {"path": text, "tags": pa.list_(text), "scores": pa.list_(pa.float32()), "error": text}
    )
    rows = (
        (r.path.encode(errors="backslashreplace"), [*r.tags], [*r.tags.values()], r.error)
        for r in results
    )
    with parquet.ParquetWriter(path, schema) as writer:
        for batch in batches(rows, 2000):
            writer.write_table(pa.table(list(map(list, zip(*batch, strict=True))), schema=schema))


AS_TEXT: dict[str, Callable[[Iterable[Tagged], TextIO], None]] = {
    "table": write_table,
    "csv": write_csv,
    "jsonl": write_jsonl,
}


def write_results(
    results: Iterable[Tagged], format: str | None, output: Path | None, stdout: TextIO
) -> None:
    """To `output`, whose extension is the default format, or else to `stdout`."""
    extension = output.suffix.lower().lstrip(".") if output else ""
    format = format or ("table" if extension in ("", "txt") else extension)
    if format not in (*AS_TEXT, "parquet"):
        raise TagsmithError(f"can't write .{format}; use .csv, .jsonl, .parquet or .txt")
    if output is None:
        if format == "parquet":
            raise TagsmithError("Parquet needs a file; add --output tags.parquet")
        AS_TEXT[format](results, stdout)
        return
    with replacing_only_our_own(output) as temporary:
        if format == "parquet":
            write_parquet(results, temporary)
            return
        encoding = "utf-8-sig" if format == "csv" else "utf-8"  # Excel needs the mark
        with temporary.open("w", encoding=encoding, errors="backslashreplace", newline="") as file:
            AS_TEXT[format](results, file)
