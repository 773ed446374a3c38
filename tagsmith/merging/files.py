"""Merging a file's contents: by line as git does, and where that fails, by what the file means."""

import csv
import io
from codecs import BOM_UTF8
from collections.abc import Callable
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory

from ruamel.yaml import YAML, YAMLError

from tagsmith.core.programs import git
from tagsmith.merging.tables import merged_json_lines, merged_table
from tagsmith.merging.values import ClashError, Keep, Versions, merged_value


def _merged_settings(texts: Versions[str], name: str, keep: Keep) -> str:
    yaml = YAML()
    yaml.width, yaml.preserve_quotes = 120, True
    params = merged_value(texts.map(yaml.load), name, keep, lambda key: key.endswith(".words"))
    yaml.dump(params, text := io.StringIO())
    return text.getvalue()


BY_MEANING: dict[str, Callable[[Versions[str], str, Keep], str]] = {
    "*.csv": merged_table,
    "*.tsv": merged_table,
    "*.jsonl": merged_json_lines,
    "params.yaml": _merged_settings,
}
NUMBERED = ("*.json", "classes.txt", "*.names")
"""Other labels refer to their entries by number, so two additions can't both stand."""


def merged_file(contents: Versions[bytes], name: str, keep: Keep = None) -> bytes:
    is_named = PurePath(name.lower()).match
    encoding = _shared_encoding(contents)
    if not contents.diverge or not encoding or any(map(is_named, NUMBERED)):
        return contents.pick(name, keep)
    by_line, clean = merged_lines(contents)
    if clean:
        return by_line
    for pattern, merge in BY_MEANING.items():
        if is_named(pattern):
            try:
                texts = contents.map(lambda side: side.removeprefix(BOM_UTF8).decode(encoding))
                mark = BOM_UTF8 * contents.ours.startswith(BOM_UTF8)
                return mark + merge(texts, name, keep).encode(encoding)
            except ValueError, csv.Error, YAMLError:
                break  # a side is not what its name says
            except ClashError:
                if not keep:
                    raise
    return contents.pick(name, keep)


def merged_lines(contents: Versions[bytes]) -> tuple[bytes, bool]:
    """Git's own merge, with its markers, and whether it needed none."""
    with TemporaryDirectory() as scratch:
        for side, content in contents._asdict().items():
            Path(scratch, side).write_bytes(content)
        merged = git(Path(scratch), "merge-file", "--stdout", "ours", "base", "theirs")
    return merged.stdout or contents.ours, merged.returncode == 0


def _shared_encoding(contents: Versions[bytes]) -> str | None:
    """Latin-1 passes any code page through unchanged. None if a merge would mix two encodings."""
    if any(b"\0" in side for side in contents):
        return None
    found = {
        "utf-8" if side.decode(errors="ignore").encode() == side else "latin-1"
        for side in contents
        if not side.isascii()
    }
    return None if len(found) > 1 else next(iter(found), "utf-8")
