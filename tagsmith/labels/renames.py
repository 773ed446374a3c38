"""Following photos that were renamed or moved after a label file or an answer named them."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from tagsmith.core.errors import TagsmithError
from tagsmith.core.files import write_text
from tagsmith.core.hashing import digest
from tagsmith.core.words import tidy
from tagsmith.labels.annotations import Entry


class Names:
    """Which photo each path meant when it was last used, and a hash of the labels given with it.

    `identities` gives the photo that is at each path now. `aliases` pairs paths with the
    identities of their twins.
    """

    def __init__(
        self, file: Path, identities: Mapping[str, str], aliases: Iterable[tuple[str, str]] = ()
    ) -> None:
        self._file, self._identities = file, identities
        self._text = file.read_text(encoding="utf-8") if file.exists() else ""
        try:
            rows = map(json.loads, filter(None, self._text.split("\n")))
            self._meant = {name: (identity, labels) for name, identity, labels in rows}
        except (ValueError, TypeError) as error:
            raise TagsmithError(f"{file} is damaged; restore it with git, or delete it") from error
        self._paths: dict[str, list[str]] = defaultdict(list)
        for path, identity in (*identities.items(), *aliases):
            self._paths[identity].append(path)
        self._moved = self._find_moves()

    def _find_moves(self) -> dict[str, str]:
        """Copies share an identity, so each move takes a path that no other name stands for."""
        stayed = {
            name for name, (was, _) in self._meant.items() if self._identities.get(name) == was
        }
        free = {key: [p for p in paths if p not in stayed] for key, paths in self._paths.items()}
        return {
            name: paths.pop(0) if len(paths) > 1 else paths[0]
            for name, (identity, _) in self._meant.items()
            if name not in stayed and (paths := free.get(identity))
        }

    def former(self) -> dict[str, str]:
        """For each path that is gone, where its photo is now."""
        return {name: path for name, path in self._moved.items() if name not in self._identities}

    def follow(self, entries: list[Entry]) -> list[Entry]:
        """Put each entry on the photo that it means, and remember which that was.

        Renumbering hands names from photo to photo, and the label file may or may not have been
        mended to match. Whichever reading leaves more photos with the labels they had is taken.
        """
        had, said = set(self._meant.values()), [digest(sorted(e.labels)) for e in entries]

        def kept(paths: list[str]) -> int:
            pairs = zip(map(self._identities.get, paths), said, strict=True)
            return sum(pair in had for pair in pairs)

        readings = [
            [moves.get(e.image, e.image) for e in entries] for moves in (self.former(), self._moved)
        ]
        followed: dict[str, Entry] = {}
        for entry, path, labels in zip(entries, max(readings, key=kept), said, strict=True):
            if path in self._identities:
                self._meant[entry.image] = self._identities[path], labels
            if path in followed:
                followed[path].absorb(entry)
            else:
                followed[path] = replace(entry, image=path)
        return list(followed.values())

    def identity_of(self, name: str) -> str | None:
        """Of the photo that has this path, in whatever Unicode form, or that had it."""
        return self._by_tidy_path.get(tidy(name)) or self._identities.get(self._moved.get(name, ""))

    @cached_property
    def _by_tidy_path(self) -> dict[str, str]:
        return {tidy(path): identity for path, identity in self._identities.items()}

    def paths_of(self, identity: str, name: str) -> list[str]:
        """Where a photo is. If it was retouched, that is whichever took its name."""
        if identity not in self._paths:
            identity = self._identities.get(name) or self._meant.get(name, ("", ""))[0]
            if identity and not self._meant.get(name, ("", ""))[1]:
                self._meant[name] = identity, ""
        return self._paths.get(identity, [])

    def save(self) -> None:
        rows = ([name, *meant] for name, meant in sorted(self._meant.items()))
        if (text := "".join(f"{json.dumps(row)}\n" for row in rows)) != self._text:
            write_text(self._file, text)
