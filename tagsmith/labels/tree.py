"""Which word each path of a keyword tree stands for.

A path is named by its leaf, and by the whole path where several share a leaf. Answers and settings
use these names, so a name outlasts a move of its keyword, and the coming of a namesake.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path

from tagsmith.core.errors import TagsmithError
from tagsmith.core.files import write_text
from tagsmith.core.keyword_paths import is_path, leaf_of, levels_of, tidy_path
from tagsmith.core.words import label_key


class Tree:
    def __init__(
        self,
        labels: Iterable[str],
        earlier: Mapping[str, str] | None = None,
        spoken_of: Iterable[str] = (),
    ) -> None:
        """`earlier` holds the `names` of the last reading.

        Paths that are new and share a leaf stay one word if that leaf is `spoken_of`, since what
        was said of it can't be shared out among them.
        """
        uses = Counter(labels)
        self.paths = _distinct(
            tidy_path(label) for label, _ in uses.most_common() if is_path(label)
        )
        """Those in use, the commonest first."""
        self.names = dict(earlier or {})
        """By path, also of those that are no longer in use."""
        new, known = _by_leaf(self.paths), _by_leaf(self.names)
        shared = {leaf for leaf, paths in new.items() if len(paths) > 1 and leaf not in known}
        kept_whole = shared & set(map(label_key, spoken_of)) if shared else set()
        for leaf, paths in new.items():
            if leaf in known:
                self._name_newcomers(paths, known[leaf])
            else:
                apart = leaf in shared and leaf not in kept_whole
                self.names |= {path: path if apart else leaf_of(path) for path in paths}
        self._by_key = {label_key(path): name for path, name in self.names.items()}

    def _name_newcomers(self, paths: list[str], known: list[str]) -> None:
        """A new path is a word that moved, if one is missing, and else a word of its own."""
        in_use, known_keys = set(map(label_key, paths)), set(map(label_key, known))
        present = {self.names[path] for path in known if label_key(path) in in_use}
        missing = [path for path in known if self.names[path] not in present]
        new = [path for path in paths if label_key(path) not in known_keys]
        while new and missing:
            path, former = max(((a, b) for a in new for b in missing), key=_levels_in_common)
            self.names[path] = name = self.names[former]
            new.remove(path)
            missing = [other for other in missing if self.names[other] != name]
        self.names |= {path: path for path in new}

    def name(self, label: str) -> str:
        path, leaf = tidy_path(label), leaf_of(label)
        name = self._by_key.get(label_key(path), path)
        return leaf if label_key(name) == label_key(leaf) else name


def _distinct(paths: Iterable[str]) -> list[str]:
    spellings: dict[str, str] = {}
    for path in paths:
        spellings.setdefault(label_key(path), path)
    return list(spellings.values())


def _by_leaf(paths: Iterable[str]) -> dict[str, list[str]]:
    grouped = defaultdict(list)
    for path in paths:
        grouped[label_key(leaf_of(path))].append(path)
    return grouped


def _levels_in_common(paths: tuple[str, str]) -> int:
    one, other = (set(levels_of(label_key(path))) for path in paths)
    return len(one & other)


def load_names(file: Path) -> dict[str, str]:
    lines = file.read_text(encoding="utf-8").split("\n") if file.exists() else []
    try:
        return {
            tidy_path(path): tidy_path(name) for path, name in map(json.loads, filter(None, lines))
        }
    except (ValueError, TypeError, AttributeError) as error:
        raise TagsmithError(f"{file} is damaged; restore it with git, or delete it") from error


def save_names(file: Path, names: Mapping[str, str]) -> None:
    """A line for each path, so that git merges two people's files."""
    if names != load_names(file):
        rows = (json.dumps(row, ensure_ascii=False) for row in sorted(names.items()))
        write_text(file, "".join(f"{row}\n" for row in rows))
