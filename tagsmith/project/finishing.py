"""Saving a model through the pipeline, and writing its tags. Each step yields news as it goes."""

import json
import os
import re
import shutil
import subprocess
import sys
from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import datetime
from functools import cache, partial
from pathlib import Path
from typing import Any

from tagsmith.core.bundle import RECORD, Bundle
from tagsmith.core.errors import TagsmithError, listing
from tagsmith.core.files import atomic, read_json, write_json
from tagsmith.core.hashing import file_hash
from tagsmith.core.programs import own_path
from tagsmith.labels.answers import Answer, read_answers
from tagsmith.labels.collection import survey_folder
from tagsmith.labels.vocabulary import Spelling
from tagsmith.photos.in_file.tags import embed_tags, embedded_tags
from tagsmith.photos.inventory import survey
from tagsmith.photos.keyword_layers import Inside
from tagsmith.photos.kinds import is_image
from tagsmith.photos.sidecar_files import sidecars_of
from tagsmith.photos.sidecars import our_tags, write_tags
from tagsmith.photos.spelling import Tag
from tagsmith.photos.tag_writing import give_tags
from tagsmith.project import tracking
from tagsmith.project.reading import read_collection
from tagsmith.project.workspace import Workspace
from tagsmith.tagging.tagger import Tagger

EXAMPLES = 6


class Finishing:
    """What it needs to undo a step is on disk, so that undoing outlasts a restart."""

    def __init__(self, space: Workspace) -> None:
        self.space, self._kept = space, partial(space.data, "finishing")

    @property
    def model(self) -> Bundle | None:
        return Bundle.load(self.space.best) if (self.space.best / RECORD).exists() else None

    @property
    def is_up_to_date(self) -> bool:
        state = self._kept("saved.json")
        return state.exists() and read_json(state) == self.space.state_of_labels()

    @property
    def can_unsave(self) -> bool:
        return self._kept("earlier-model").exists()

    @property
    def can_unwrite(self) -> bool:
        return self._kept("earlier-tags.jsonl").exists()

    @property
    def previewed(self) -> Any:
        """A summary of the saved model's tags, if they have been worked out."""
        summary = self._kept("preview.json")
        found = read_json(summary) if summary.exists() and self.model else None
        return found if found and found["basis"] == self._basis() and "places" in found else None

    def save(self) -> Iterator[str]:
        best, before, state = (
            self.space.best,
            self._kept("before-saving"),
            self.space.state_of_labels(),
        )
        if self.model:
            _copy(best, before)
        yield from self._repro()
        if before.exists() and file_hash(before / RECORD) != file_hash(best / RECORD):
            with atomic(self._kept("earlier-model")) as temporary:
                before.rename(temporary)
        shutil.rmtree(before, ignore_errors=True)
        write_json(self._kept("saved.json"), state)

    def unsave(self) -> Iterator[str]:
        yield "Going back"
        tracking.withdraw(self.space)
        with atomic(self.space.best) as temporary:
            self._kept("earlier-model").rename(temporary)
        self._kept("saved.json").unlink(missing_ok=True)
        yield "The earlier model is back."

    def preview(self) -> Iterator[str]:
        """The saved model's tags, under today's names, but that an answer is never overruled."""
        yield "Reading your answers"
        self.space.require_images()
        basis, collection = self._basis(), read_collection(self.space)
        entries, paths = collection.annotations.entries, defaultdict[str, list[str]](list)
        tagger = Tagger.load(self.space.best, device=self.space.tagging_device, thorough=True)
        results = tagger.stream(self.space.images / e.image for e in entries)
        with atomic(self._kept("preview.jsonl")) as temporary, temporary.open("w") as lines:
            for done, (entry, result) in enumerate(zip(entries, results, strict=True), start=1):
                if not result.error:
                    tags = [word for word in entry.answered if word in entry.labels]
                    tags += (
                        w
                        for w in collection.spelling.of_all(result.tags)
                        if w not in entry.answered
                    )
                    print(
                        json.dumps([entry.image, collection.facts[done - 1].identity, tags]),
                        file=lines,
                    )
                    for word in tags:
                        paths[word].append(entry.image)
                yield f"{done:,} of {len(entries):,} photos"
        words = [
            [w, len(p), p[:: len(p) // EXAMPLES or 1][:EXAMPLES]] for w, p in sorted(paths.items())
        ]
        places = collection.spelling.places(list(paths))
        summary = {"basis": basis, "words": words, "photos": len(entries), "places": places}
        write_json(self._kept("preview.json"), summary)
        yield "This is a preview. Nothing has been written yet."

    def write(self, embed: bool = False) -> Iterator[str]:
        """The tags that were previewed, to sidecars or else into the photos."""
        if not (previewed := self.previewed):
            raise TagsmithError("the model or the answers have changed; preview the tags again")
        self.space.require_images()
        places, index = previewed["places"], self.space.index()
        spelling = Spelling.among(list(places), places, self.space.settings.synonyms)
        yeses: dict[str, list[Answer]] = defaultdict(list)
        for answer in read_answers(self.space.answers):
            yeses[answer.photo] += [answer] if answer.applies else []

        def placed(words: list[str]) -> list[Tag]:
            return [places.get(word, word) for word in words]

        with self._kept("earlier-tags.jsonl").open("a", buffering=1) as earlier:

            def write_one(path: str, identity: str, tags: list[str]) -> bool:
                photo, *twins = index.files_of(path)
                inside = [embedded_tags(photo)] if embed else []
                print("\n" + json.dumps([path, identity, our_tags(photo), *inside]), file=earlier)
                for twin in index.twins.get(path, ()):
                    [facts] = survey([raw := index.folder / twin], quick=True)
                    print("\n" + json.dumps([twin, facts.identity, our_tags(raw)]), file=earlier)
                insisted = placed(
                    spelling.of_all(_said_since_edited([photo, *twins], yeses[identity]))
                )
                return give_tags(
                    photo, placed(tags), insisted, xmp=not embed, embed=embed, twins=twins
                )

            yield from _each(_rows(self._kept("preview.jsonl")), write_one)

    def unwrite(self) -> Iterator[str]:
        """Back to the tags from before the first `write` that has not been undone."""
        self.space.require_images()
        root, record = self.space.images, self._kept("earlier-tags.jsonl")
        rows = _rows(record)[::-1]
        earliest = {row[0]: row[:3] for row in rows}
        embedded = {path: inside[0] for path, _, _, *inside in rows if inside}

        @cache
        def moved_to() -> dict[str, str]:
            new = [
                path for path in filter(is_image, self.space.index().files) if path not in earliest
            ]
            return {f.identity: path for path, f in survey_folder(root, new, quick=True).items()}

        def restore(path: str, identity: str, tags: list[Tag]) -> bool:
            if (now := path if (root / path).exists() else moved_to().get(identity)) is None:
                return False
            changed = write_tags(root / now, tags)
            return (path in embedded and embed_tags(root / now, embedded[path])) or changed

        yield from _each(list(earliest.values()), restore)
        record.unlink()

    def _basis(self) -> list[str]:
        return [file_hash(self.space.best / RECORD), *self.space.state_of_labels()]

    def _repro(self) -> Iterator[str]:
        with subprocess.Popen(
            [sys.executable, "-m", "dvc", "repro"],
            cwd=self.space.root,
            env=os.environ | {"PATH": own_path(), "PYTHONUNBUFFERED": "1"},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
        ) as dvc:
            last, verdict = deque[str](maxlen=6), ""
            for line in filter(None, map(str.strip, dvc.stdout or [])):
                last.append(line)
                verdict = line if line.startswith("Version ") else verdict
                if stage := re.match(r"Running stage '(\w+)", line):
                    yield f"Running the pipeline: {stage[1].replace('_', ' ')}"
        if dvc.returncode:
            raise TagsmithError("\n".join(last))
        yield f"The model is saved. In MLflow: {verdict}"


def _each(rows: list[Any], write: Callable[[str, str, list[Any]], bool]) -> Iterator[str]:
    changed, faults = 0, []
    for done, row in enumerate(rows, start=1):
        try:
            changed += write(*row)
        except (TagsmithError, OSError) as error:
            faults.append(f"{row[0]} ({error})")
        yield f"{done:,} of {len(rows):,} photos"
    if faults:
        raise TagsmithError(
            f"changed the tags of {changed:,} photos, but left alone {listing(faults, 3)}"
        )
    yield f"Changed the tags of {changed:,} photos."


def _said_since_edited(twins: list[Path], answers: list[Answer]) -> list[str]:
    """A tag that was deleted in a photo manager comes back only for a yes that came later."""
    files = [sidecar for photo in twins for sidecar in sidecars_of(photo)]
    files += [photo for photo in twins if answers and Inside(photo).rejected()]
    edited = max((path.stat().st_mtime for path in files), default=0)
    return [a.word for a in answers if datetime.fromisoformat(a.time).timestamp() > edited]


def _copy(folder: Path, target: Path) -> None:
    with atomic(target) as temporary:
        shutil.copytree(folder, temporary)


def _rows(file: Path) -> list[Any]:
    """Without a line that a kill cut short."""
    rows = []
    for line in file.read_text().splitlines():
        with suppress(ValueError):
            rows.append(json.loads(line))
    return rows
