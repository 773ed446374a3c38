"""Recognising a label format, and matching what it lists to the images."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from tagsmith.core.errors import TagsmithError, listing
from tagsmith.labels.annotations import Annotations, Entry, Problem
from tagsmith.labels.formats import (
    FORMATS,
    IN_FILES,
    folders,
    keywords,
)
from tagsmith.labels.image_names import ImageIndex
from tagsmith.labels.merging import merged
from tagsmith.labels.options import LabelOptions
from tagsmith.labels.source import LabelSource

ALSO_TABLES = (".txt", ".md", ".json", ".parquet")
"""When such a file is named, and is in no other format. In a folder it is passed over."""


def read_labels(
    images: Path | ImageIndex,
    labels: Path | Sequence[Path] | None,
    options: LabelOptions,
    *,
    by_words: bool = False,
) -> Annotations:
    """One entry per listed image that exists. Without `labels`, they are sought in `images`.

    `by_words` says that the user named the words, so that folders' names are not labels.
    """
    paths = list(dict.fromkeys([labels] if isinstance(labels, Path) else labels or []))
    if absent := [path for path in paths if not path.exists()]:
        raise TagsmithError(f"{absent[0]} does not exist")
    index = images if isinstance(images, ImageIndex) else ImageIndex(images)
    parts = [_read(LabelSource(path, index, options), by_words) for path in paths or [index.folder]]
    said = merged(parts, unlisted_was_given=bool(options.unlisted))
    if all(entry.split in ("val", "test") for entry in said.entries):  # one part of a set
        said.entries = [replace(entry, split=None) for entry in said.entries]
    said.unlabelled, said.left_out = len(index.images) - len(said.entries), index.left_out
    return said


def _read(source: LabelSource, by_words: bool) -> Annotations:
    options = source.options
    name = options.format or _recognise(source, by_words)
    if name not in FORMATS:
        raise TagsmithError(f"unknown label format {name!r}; choose {', '.join(FORMATS)}")
    source.code_pages.clear()  # of files that were only looked at
    entries = FORMATS[name].read(source)
    if entries or name != "keywords":  # photos may be waiting for their first keywords
        entries = _match(entries, source)
    if options.unlisted == "no":
        entries = [replace(entry, listed=True) for entry in entries]
    return Annotations(
        name,
        entries,
        notes=list(dict.fromkeys(source.notes)),
        problems=source.problems,
        unlisted=options.unlisted or source.unlisted or FORMATS[name].UNLISTED,
        code_pages=sorted(filter(None, source.code_pages)),
    )


def _recognise(source: LabelSource, by_words: bool) -> str:
    found = [name for name, reader in IN_FILES.items() if reader.recognises(source)]
    if not found and source.path.is_file() and source.files(*ALSO_TABLES):
        return "table"
    if not found and source.path.resolve() == source.index.folder.resolve():
        if by_words or not folders.recognises(source):
            return "keywords"
        with_keywords = len(keywords.read(replace(source, problems=[])))
        found = ["keywords"] if with_keywords else []
        # Keywords on a few images may be strays in a set that is sorted into folders.
        if 2 * with_keywords < len(source.index.images):
            found.append("folders")
    if len(found) > 1:
        raise TagsmithError(
            f"{source.path} has labels as {' and as '.join(found)}; "
            "choose with --format, or name one file with --labels"
        )
    if not found:
        raise TagsmithError(
            f"found no labels in {source.path}; give --labels a CSV, TSV, Excel, JSON, COCO, "
            "CVAT or Label Studio file, or a folder of VOC, LabelMe or YOLO files"
        )
    return found[0]


def _match(entries: list[Entry], source: LabelSource) -> list[Entry]:
    matched: dict[str, Entry] = {}
    missing = []
    for entry in entries:
        path = source.index.find(entry.image, entry.place)
        if path is None:
            missing.append(Problem("missing", entry.image, f"{entry.place}: no such image"))
        elif path in source.index.excluded:
            continue
        elif first := matched.get(path):
            detail = f"in {first.place} and {entry.place}; it gets the tags of both"
            if path not in source.index.twins:  # a catalogue lists a RAW file and its JPEG
                source.problems.append(Problem("repeated", path, detail))
            first.absorb(entry)
            if entry.split and first.split != entry.split:
                raise TagsmithError(f"{path} is in two splits ({first.place}, {entry.place})")
        else:
            split = entry.split or source.index.split_of(source.index.now_at(path))
            matched[path] = replace(entry, image=path, labels=list(entry.labels), split=split)
    source.problems.extend(missing)
    if len(missing) > len(matched):
        raise TagsmithError(
            f"{len(missing)} of {len(entries)} listed images are missing from "
            f"{source.index.folder}. The labels name {listing((m.path for m in missing), 3)}; "
            f"the folder holds {listing(source.index.images, 3)}. Is it the right folder?"
        )
    bad = [problem.detail for problem in source.problems if problem.kind == "bad label file"]
    if len(bad) > len(matched):
        raise TagsmithError(f"most label files can't be read: {listing(bad, 2)}")
    if not matched:
        raise TagsmithError(f"{source.path} lists no images")
    return [matched[path] for path in sorted(matched)]
