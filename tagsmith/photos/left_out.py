"""What lies among the photos and is not read, for a summary."""

import os
from collections import Counter

from tagsmith.core.errors import listing
from tagsmith.photos.kinds import VIDEO_SUFFIXES, is_companion, suffix_of


class LeftOut:
    def __init__(self) -> None:
        self.videos = 0
        self.suffixes: Counter[str] = Counter()
        """Of the other files."""
        self.housekeeping: set[str] = set()
        self.excluded: set[str] = set()

    def add(self, file: str) -> None:
        if (suffix := suffix_of(file)) in VIDEO_SUFFIXES:
            self.videos += 1
        elif not is_companion(file):
            self.suffixes[suffix or "no suffix"] += 1

    def __str__(self) -> str:
        """Empty if nothing was."""
        kinds = listing(suffix for suffix, _ in self.suffixes.most_common())
        bins = listing(sorted({os.path.basename(p.rstrip("/")) for p in self.housekeeping}), 3)
        folders = sum(path.endswith("/") for path in self.excluded)
        counts = (
            (self.videos, "video", ""),
            (self.suffixes.total(), "file", f" of another kind ({kinds})"),
            (len(self.housekeeping), "folder", f" of previews or deleted files ({bins})"),
            (folders, "excluded folder", ""),
            (len(self.excluded) - folders, "excluded file", ""),
        )
        return ", ".join(f"{n:,} {noun}{'s' * (n > 1)}{rest}" for n, noun, rest in counts if n)
