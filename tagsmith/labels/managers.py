"""Telling a person's keywords from those that a photo manager adds to them."""

import re

from tagsmith.core.keyword_paths import levels_of, path_of

INTERNAL = re.compile(
    r"darktable\|.+"
    r"|_Digikam_Internal_Tags_(\|.+)?"
    r"|People\|(Unknown|Unconfirmed|Ignored)"  # digiKam's, for faces without a name
    r"|geo:(lat|lon|alt)=.*|geotagged"
)
"""Keywords that managers give for their own use."""


def persons_keywords(paths: list[str]) -> list[str]:
    return _without_copied_parents(_without_internal(paths))


def _without_internal(paths: list[str]) -> list[str]:
    internal = list(filter(INTERNAL.fullmatch, paths))
    # An export lists their levels singly.
    dropped = {*internal, *(level for path in internal for level in levels_of(path))}
    return [path for path in paths if path not in dropped]


def _without_copied_parents(paths: list[str]) -> list[str]:
    """Bridge and Capture One can list every ancestor of a keyword. A person picks one or two."""
    listed, copied = set(paths), set()
    for levels in map(levels_of, paths):
        ancestors = {path_of(levels[:depth]) for depth in range(1, len(levels))}
        if ancestors <= listed:
            copied |= ancestors
    return [path for path in paths if path not in copied]
