"""Folders that DVC holds. Git sees only a `.dvc` file, and changes that without the folder."""

import re
import shutil
from collections.abc import Iterator
from pathlib import Path

from dvc.exceptions import DvcException

from tagsmith.core.errors import TagsmithError, listing
from tagsmith.core.files import atomic, write_text
from tagsmith.core.hashing import digest
from tagsmith.core.programs import git
from tagsmith.merging.dvc_cache import DvcCache, md5_of, version_in
from tagsmith.merging.files import merged_file
from tagsmith.merging.values import ClashError, Keep, Versions


def merged_pointer(root: Path, pointers: Versions[bytes], name: str, keep: Keep) -> bytes:
    """A `.dvc` file for both sides' files, among them any that both edited, merged."""
    versions, folder = pointers.map(version_in), name.removesuffix(".dvc")
    if not versions.ours or not versions.theirs:
        return pointers.pick(name, keep)
    cache = DvcCache(root)
    SharedFolder(root, folder, cache).remember()
    listings, merged = versions.map(lambda version: cache.listing(version, folder)), {}
    for path in {*listings.ours, *listings.theirs}:
        md5s, place = Versions(*(side.get(path) for side in listings)), f"{folder}/{path}"
        if md5s.diverge and md5s.ours and md5s.theirs:
            contents = Versions(*(cache.read(md5, place) for md5 in md5s))
            merged[path] = cache.add(merged_file(contents, place, keep))
        elif md5 := md5s.pick(place, keep):
            merged[path] = md5
    pointer = pointers.ours.replace(versions.ours.encode(), cache.add_listing(merged).encode())
    return re.sub(rb"(?m)^ +(size|nfiles): \d+\r?\n", b"", pointer)


def update_folders(root: Path, names: list[Path]) -> Iterator[str]:
    cache = DvcCache(root)
    for name in names:
        try:
            yield from SharedFolder(root, name.as_posix(), cache).update()
        except DvcException as error:
            raise TagsmithError(f"DVC can't record {name}: {error}") from error


class SharedFolder:
    """Recording a folder as it stands would undo whatever a pull or a merge has just brought.

    So each clone notes the versions that its folder has been through. The last of them to be
    committed is the base of a three-way merge between the folder and the version that git now has.
    """

    def __init__(self, root: Path, name: str, cache: DvcCache) -> None:
        self._root, self._cache, self._name = root, cache, name
        self._notes = root / ".dvc/tmp/tagsmith" / digest(self._name)

    def remember(self) -> list[str]:
        """A clone with no notes has the last version that it both checked out and fetched."""
        if not self._notes.exists():
            visited = git(self._root, "log", "--walk-reflogs", "--format=%H").stdout.decode()
            versions = filter(None, map(self._version_at, [*dict.fromkeys(visited.split()), ""]))
            self._note([next((v for v in versions if self._cache.path(v).exists()), "")])
        return self._notes.read_text().split()

    def update(self) -> Iterator[str]:
        """Bring in what git has brought, and then record the folder."""
        history = self.remember() if (self._root / self._name).exists() else []
        base = next(filter(self._is_committed, reversed(history)), None)
        since = history[history.index(base) :] if base else history
        if (wanted := self._version_at("")) and wanted not in since:
            if changed := self._bring(base, wanted):
                yield f"{self._name}: brought in the changes to {listing(changed, 3)}"
            self._note(since := [*since, wanted])
        with self._cache.repo.scm_context(quiet=True):
            self._cache.repo.add(str(self._root / self._name), relink=False)
        recorded = version_in((self._root / f"{self._name}.dvc").read_bytes())
        # Edits that happen to restore a committed version are still edits of the base.
        if recorded and recorded not in since and not self._is_committed(recorded):
            self._note([*since, recorded])

    def _bring(self, base: str | None, wanted: str) -> list[str]:
        """All is fetched and merged before any file is touched."""
        old, new = (self._cache.listing(version, self._name) for version in (base, wanted))
        changes: dict[str, str | None] = {}
        for path in sorted(p for p in {*old, *new} if old.get(p) != new.get(p)):
            file = self._root / self._name / path
            here = md5_of(file.read_bytes()) if file.is_file() else None
            if here != new.get(path) and here in (old.get(path), None):
                changes[path] = new.get(path)
            elif path in new and here != new[path]:
                changes[path] = self._with_local_edits(path, old.get(path), new[path])
        self._cache.fetch(filter(None, changes.values()), self._name)
        for path, md5 in changes.items():
            if md5:
                with atomic(self._root / self._name / path) as temporary:
                    shutil.copyfile(self._cache.path(md5), temporary)
            else:
                (self._root / self._name / path).unlink()
        return list(changes)

    def _with_local_edits(self, path: str, old: str | None, new: str) -> str:
        place = f"{self._name}/{path}"
        base, theirs = (self._cache.read(md5, place) for md5 in (old, new))
        try:
            contents = Versions(base, (self._root / place).read_bytes(), theirs)
            return self._cache.add(merged_file(contents, place))
        except ClashError as error:
            raise TagsmithError(
                f"{error}: you here, and someone in git. Move your {place} out of the folder, "
                "run this again, and then make your edits in theirs"
            ) from error

    def _version_at(self, commit: str) -> str | None:
        """Without a commit, in git's index."""
        return version_in(git(self._root, "show", f"{commit}:./{self._name}.dvc").stdout)

    def _is_committed(self, version: str) -> bool:
        search = ("log", "-1", "-m", "--format=%H", f"-S{version}", "--branches", "--remotes")
        return bool(git(self._root, *search, "HEAD", "--", f"{self._name}.dvc").stdout)

    def _note(self, versions: list[str]) -> None:
        write_text(self._notes, "\n".join(versions))
