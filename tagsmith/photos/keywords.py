"""What people said of a photo, in its keywords and in what they did to our tags."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from tagsmith.core.errors import TagsmithError
from tagsmith.core.xml import parse_xml
from tagsmith.photos import xmp
from tagsmith.photos.embedded import embedded
from tagsmith.photos.record import Record
from tagsmith.photos.sidecar_files import content_of, sidecars_of
from tagsmith.photos.spelling import (
    FLAT,
    KEYWORD_FIELDS,
    Fields,
    Keyword,
    filed,
    key,
    leaves,
    levels,
    parsed,
    rejoined,
    without,
    word_key,
)


class Said(NamedTuple):
    keywords: list[Keyword]
    """Without the tags that tagsmith wrote."""
    rejected: list[str]
    """The tags of tagsmith's that a person deleted, and has not added again."""


def said_by_people(photo: Path) -> Said:
    keywords, sidecars = read_over(embedded(photo), sidecars_of(photo))
    rejected = (tag for sidecar in sidecars for tag in sidecar.rejected())
    return Said(keywords, other_than(rejected, leaves(keywords)))


def keywords_by_people(photo: Path) -> list[Keyword]:
    return said_by_people(photo).keywords


def rejected_by_people(photo: Path) -> list[str]:
    return said_by_people(photo).rejected


def read_over(inside: xmp.Element, paths: Iterable[Path]) -> tuple[list[Keyword], list["Sidecar"]]:
    """People's keywords, and the sidecars. Each lies over those after it, and over the photo."""
    record = Record.read(inside)  # a photo that a manager exported may hold our tags
    keywords = _by_people(_fields(inside, record, []), record.tags, copies=[])
    sidecars: list[Sidecar] = []
    for path in reversed(dict.fromkeys(paths)):
        sidecars.insert(0, Sidecar(path, keywords))
        keywords = sidecars[0].keywords()
    return keywords, sidecars


def other_than(words: Iterable[str], keys: set[str]) -> list[str]:
    """Each word once, unless it has one of these keys."""
    return list({word_key(w): w for w in words if word_key(w) not in keys}.values())


class Sidecar:
    """A sidecar as it was read, over the keywords that it `inherits` from the photo."""

    def __init__(self, path: Path, inherits: list[Keyword]) -> None:
        self.path, self.inherits, self.content = path, inherits, content_of(path)
        self.packet = xmp.new_packet() if self.content is None else parse_xml(self.content, path)
        if next(self.packet.iter(xmp.RDF), None) is None:
            raise TagsmithError(f"{path} is not XMP")
        self.record = Record.read(self.packet)
        self.fields = _fields(self.packet, self.record, inherits)

    def keywords(self) -> list[Keyword]:
        return _distinct([*without(self.inherits, self.deleted()), *self.own()])

    def own(self) -> list[Keyword]:
        """The keywords that a person put into this file."""
        return _by_people(self.fields, self.record.tags, self.record.copied_keywords)

    def rejected(self) -> list[str]:
        deleted = [tag for tag in self.record.tags if not self.shows((tag,))]
        return [*self.record.rejected, *deleted]

    def deleted(self) -> list[Keyword]:
        """The inherited keywords that a person deleted here."""
        gone = [keyword for keyword in self.record.copied_keywords if not self.shows(keyword)]
        deleted = set(map(key, without([*self.record.deleted_keywords, *gone], self.own())))
        return [keyword for keyword in self.inherits if key(keyword) in deleted]

    def shows(self, keyword: Keyword) -> bool:
        """In every field, since a manager deletes a keyword only from the fields that it knows."""
        return all(
            key(keyword[-1:] if field == FLAT else keyword) in map(key, entries.values())
            for field, entries in self.fields.items()
        )


def _fields(packet: xmp.Element, record: Record, inherited: list[Keyword]) -> Fields:
    fields = {
        field: {text: k for text in xmp.values_of(packet, field) if (k := parsed(text, separator))}
        for field, separator in KEYWORD_FIELDS.items()
    }
    found = [keyword for entries in fields.values() for keyword in entries.values()]
    ours = [*((tag,) for tag in record.tags), *record.copied_keywords]
    # What we spelled with look-alikes was not split, so a word like its piece is a person's.
    safe = levels(ours) if record.role else set()
    words = (word for keyword in (*ours, *inherited, *found) for word in keyword)
    return rejoined(fields, other_than(words, safe), levels(inherited), levels(ours))


def _by_people(fields: Fields, tags: list[str], copies: list[Keyword]) -> list[Keyword]:
    # The flat field repeats the levels of the others, which makes those no keywords.
    repeated = levels(keyword for keyword in (*filed(fields), *copies) if len(keyword) > 1)
    flat = [keyword for keyword in fields[FLAT].values() if word_key(keyword[0]) not in repeated]
    return _distinct(without([*flat, *filed(fields)], [*copies, *((tag,) for tag in tags)]))


def _distinct(keywords: list[Keyword]) -> list[Keyword]:
    """Each once. `Oslo` says nothing beside `Places|Oslo`."""
    placed = leaves(keyword for keyword in keywords if len(keyword) > 1)
    distinct: dict[Keyword, Keyword] = {}
    for keyword in keywords:
        if len(keyword) > 1 or word_key(keyword[0]) not in placed:
            distinct.setdefault(key(keyword), keyword)
    return list(distinct.values())
