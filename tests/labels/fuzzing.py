"""Seeded fuzzing of the table readers: a damaged table is read, or refused with a message.

`PYTHONPATH=tests python -m labels.fuzzing SECONDS [SEED]` runs it for as long as you like.
"""

import contextlib
import csv
import io
import itertools
import json
import random
import signal
import sys
import time
import traceback
import zipfile
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import openpyxl
import pandas as pd
from helpers import picture
from labels.exports import AMBIGUOUS, CLEAR, NO_TAGS, RIGHT

from tagsmith import TagsmithError
from tagsmith.labels.image_names import ImageIndex
from tagsmith.labels.options import LabelOptions
from tagsmith.labels.reading import read_labels
from tagsmith.labels.vocabulary import unify

CPU_SECONDS_FOR_A_HANG = 5
PIECES = [
    *"\"',;|\t\n\r []{}()#:=\\/.-%&\0\v\x1a\ufeff、é²",
    *("a.jpg", "image", "tags", "score", "split", "error", "folder", "SourceFile", "sep=;\n"),
    *("0", "1", "-1", "0.5", "1e999", "nan", "null", "true", "[]", "{}", '""', '"\\ud800"'),
    *(" / ", " > ", ", ", "a ", "(0.5) ", " (http://", "/upload/", "#a", '{"taxonomy": 1}'),
]
OPTIONS = {
    "image_column": ["image", "1", "2", "9", "?"],
    "label_columns": [["tags"], ["2"], ["1..3"], ["boat", "2"], [".."], ["0"]],
    "separator": [",", " ", '"', "\n", "#", "none", "||", "\\"],
    "min_score": [0, 0.5, 50],
    "encoding": ["cp1250", "utf-16", "rot13"],
    "sheet": ["Sheet", "other"],
    "format": ["table", "label-studio", "coco"],
    "unlisted": ["no"],
}


def samples():
    texts = {f"{name}.csv": text for name, (text, _) in (AMBIGUOUS | NO_TAGS).items()} | CLEAR
    texts["ours.csv"] = "path,tags,scores,error\na.jpg,'+1; sea,0.9; 0.4,\nb.jpg,,,truncated\n"
    texts["ours.jsonl"] = '{"path": "a.jpg", "tags": {"sea": 0.4}}\n{"path": "b.jpg", "error": "?"}'
    work = {"result": [{"value": {"choices": ["sea"]}}, {"value": {"taxonomy": [["a", "b"]]}}]}
    texts["studio.json"] = json.dumps([{"data": {"image": "a.jpg"}, "annotations": [work]}])
    texts["coco.json"] = json.dumps(
        {
            "images": [{"id": 1, "file_name": "a.jpg"}],
            "categories": [{"id": 1, "name": "sea"}],
            "annotations": [{"image_id": 1, "category_id": 1}],
        }
    )
    return list(texts.items())


def damaged(content, dice, donors):
    for _ in range(dice.choice([1, 1, 2, 3, 8])):
        start = dice.randrange(len(content) + 1)
        end = start + dice.choice([0, 0, 1, 3, 20])
        piece = dice.choice(PIECES).encode()
        [insert] = dice.choices(
            [b"", piece, dice.randbytes(1), dice.choice(donors)[1].encode()[start:end], None],
            weights=[20, 60, 4, 14, 1],
        )
        if insert is None:  # a long run, which finds patterns that backtrack
            insert = dice.choice([piece, content[start : start + 4]]) * 20_000
        content = content[:start] + insert + content[end:]
    return content


def as_workbook(text, dice, donors):
    book = openpyxl.Workbook()
    for row in csv.reader(filter(str.isprintable, text.splitlines())):
        book.active.append(row)
    book.active.merge_cells(dice.choice(["A2:A3", "B1:C2", "F3:F40"]))
    book.save(whole := io.BytesIO())
    with zipfile.ZipFile(whole) as old, zipfile.ZipFile(broken := io.BytesIO(), "w") as new:
        for name in old.namelist():
            part = old.read(name)
            new.writestr(name, damaged(part, dice, donors) if "sheet1" in name else part)
    return broken.getvalue()


def case(seed, texts):
    """A file's suffix and content, and the options to read it with."""
    dice = random.Random(seed)
    name, text = dice.choice(texts)
    form = dice.random()
    if form < 0.03:
        suffix, content = ".xlsx", as_workbook(text, dice, texts)
    elif form < 0.05:
        table = pd.DataFrame({"image": list(RIGHT), "tags": list(RIGHT.values())})
        suffix, content = ".parquet", damaged(table.to_parquet(), dice, texts)
    else:
        suffix = Path(name).suffix if form < 0.9 else dice.choice([".txt", ".json", ".ods"])
        content = damaged(text.encode(dice.choice(["utf-8"] * 19 + ["utf-16"])), dice, texts)
    options = {key: dice.choice(values) for key, values in OPTIONS.items() if dice.random() < 0.05}
    return suffix, content, LabelOptions(**options)


@contextlib.contextmanager
def time_limit():
    def give_up(*_):
        raise TimeoutError("it hangs")

    previous = signal.signal(signal.SIGPROF, give_up)
    signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS_FOR_A_HANG)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, previous)


def outcomes(seeds, limit=contextlib.nullcontext):
    """For each seed: `read`, `refused`, or a traceback."""
    texts = samples()
    with TemporaryDirectory() as scratch:
        for number, name in enumerate([*RIGHT, "old/1.jpg", "new/1.jpg"]):
            picture(Path(scratch, "photos", name), number)
        index = ImageIndex(Path(scratch, "photos"))
        for seed in seeds:
            suffix, content, options = case(seed, texts)
            (file := Path(scratch, f"labels{suffix}")).write_bytes(content)
            try:
                with limit():
                    said = read_labels(index, file, options)
                    unify(said, {})
                    "".join(word for entry in said.entries for word in entry.labels).encode()
                outcome = "read"
            except TagsmithError:
                outcome = "refused"
            except KeyboardInterrupt:
                raise
            except BaseException:  # a panic in a library's Rust is no Exception
                outcome = f"seed {seed}: {traceback.format_exc(-3)}"
            yield outcome


def main(seconds, first_seed=0):
    end, counts = time.monotonic() + seconds, Counter()
    seeds = itertools.takewhile(lambda _: time.monotonic() < end, itertools.count(first_seed))
    for outcome in outcomes(seeds, time_limit):
        if outcome not in ("read", "refused"):
            print(outcome, flush=True)
            outcome = "failed"
        counts[outcome] += 1
    print(dict(counts))
    return bool(counts["failed"])


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
