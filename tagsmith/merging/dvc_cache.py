"""DVC's store of files by their MD5, and the `.dvc` files that point into it."""

import hashlib
import json
import re
from collections.abc import Iterable
from pathlib import Path

from dvc.exceptions import DvcException
from dvc.repo import Repo
from dvc_data.hashfile.hash_info import HashInfo
from dvc_data.hashfile.tree import Tree

from tagsmith.core.errors import TagsmithError

Listing = dict[str, str]
"""The MD5 of each file in a folder, by its path there."""


def version_in(pointer: bytes) -> str | None:
    """The version of a folder that a `.dvc` file names."""
    found = re.search(rb"\bmd5: ([0-9a-f]{32}\.dir)", pointer)
    return found[1].decode() if found else None


def md5_of(content: bytes) -> str:
    return hashlib.md5(content, usedforsecurity=False).hexdigest()


class DvcCache:
    def __init__(self, root: Path) -> None:
        self.repo = Repo(str(root))
        self._files = self.repo.cache.local

    def path(self, md5: str) -> Path:
        return Path(self._files.oid_to_path(md5))

    def fetch(self, md5s: Iterable[str], name: str) -> None:
        missing = {md5 for md5 in md5s if not self.path(md5).exists()}
        try:
            if missing:
                self.repo.cloud.pull([HashInfo("md5", md5) for md5 in missing])
        except DvcException as error:
            raise TagsmithError(f"DVC can't fetch the changes to {name}: {error}") from error
        if not all(self.path(md5).exists() for md5 in missing):
            raise TagsmithError(
                f"the remote lacks a change to {name}; whoever made it must run `dvc push`"
            )

    def read(self, md5: str | None, name: str) -> bytes:
        if md5 is None:
            return b""
        self.fetch([md5], name)
        return self.path(md5).read_bytes()

    def listing(self, version: str | None, name: str) -> Listing:
        tree = Tree.from_list(json.loads(self.read(version, name) or "[]"))
        return {"/".join(parts): str(hashed.value) for parts, _, hashed in tree}

    def add(self, content: bytes, suffix: str = "") -> str:
        self._files.add_bytes(md5 := md5_of(content) + suffix, content)
        return md5

    def add_listing(self, listing: Listing) -> str:
        tree = Tree.from_list([{"relpath": path, "md5": md5} for path, md5 in listing.items()])
        return self.add(tree.as_bytes(), ".dir")
