"""Embedding a project's photos in a process of its own, which gives way to the page."""

import os
import random
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection

import numpy as np

from tagsmith.core.errors import TagsmithError
from tagsmith.core.progress import hush
from tagsmith.encoders.bridge import shown_to_guide
from tagsmith.labels.collection import survey_folder
from tagsmith.photos.identity import ListedPhoto
from tagsmith.project.extracting import embedded
from tagsmith.project.workspace import Workspace

FIRST_BATCH, LARGEST_BATCH, SECONDS_A_BATCH = 32, 2048, 5
EARLY_GUIDE_PHOTOS = 300
"""The guide's own sample is known only at the end, so the first photos stand in until then."""


@dataclass(frozen=True)
class Batch:
    total: int
    """How many photos the project has."""
    identities: dict[str, str]
    """By path."""
    summaries: np.ndarray
    """For each of those, the first backbone's own vector, scaled to length 1."""
    unreadable: dict[str, str]


def send_batches(space: Workspace, pipe: Connection) -> None:
    """Each batch, and then None, or else the reason for stopping. It ends when the server does."""
    if hasattr(os, "nice"):
        os.nice(10)
    hush()
    with suppress(BrokenPipeError, KeyboardInterrupt):
        try:
            for batch in _batches(space):
                pipe.send(batch)
            pipe.send(None)
        except (TagsmithError, OSError) as error:
            pipe.send(str(error))


def _batches(space: Workspace) -> Iterator[Batch]:
    space.require_images()
    paths = sorted(space.index().images)
    random.Random(0).shuffle(paths)  # so that those done so far are a sample of the whole archive
    settings, start, size = space.extractor(space.preset), 0, FIRST_BATCH
    done: dict[str, ListedPhoto] = {}
    while part := paths[start : start + size]:
        began, facts = time.monotonic(), survey_folder(space.images, part)
        space.require_images()
        identities = {path: f.identity for path, f in facts.items() if not f.error}
        photos = [ListedPhoto(space.images / path, facts[path].rendition) for path in identities]
        summaries = embedded(space, photos, settings).summaries()
        if settings.guide:
            embedded(space, photos[: max(EARLY_GUIDE_PHOTOS - len(done), 0)], settings.of_guide())
        done |= zip(identities.values(), photos, strict=True)
        unreadable = {path: f.error for path, f in facts.items() if f.error}
        yield Batch(len(paths), identities, summaries, unreadable)
        start, speed = start + size, size / (time.monotonic() - began)
        size = int(np.clip(speed * SECONDS_A_BATCH, FIRST_BATCH, min(4 * size, LARGEST_BATCH)))
    if settings.guide:
        embedded(space, [done[name] for name in shown_to_guide(done)], settings.of_guide())
