"""The keywords of one XMP packet, in a photo or its sidecar, and whose each of them is."""

from collections.abc import Sequence
from pathlib import Path

from tagsmith.core.errors import TagsmithError
from tagsmith.core.keyword_paths import is_path
from tagsmith.core.xml import parse_xml
from tagsmith.photos import xmp
from tagsmith.photos.embedded import embedded
from tagsmith.photos.record import EMBEDDED, Record
from tagsmith.photos.replacing import content_of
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


class Layer:
    """A packet as it was read, over the keywords that it `inherits`."""

    def __init__(self, packet: xmp.Element, inherits: Sequence[Keyword] = ()) -> None:
        self.packet, self.inherits, self.record = packet, list(inherits), Record.read(packet)
        self.fields = self._read_fields()
        self.stale: list[Keyword] = []
        """People's keywords that they have deleted, but for our repetition of them."""

    def own(self) -> list[Keyword]:
        """The keywords that a person put here."""
        return _by_people(self.fields, self.record.keywords)

    def rejected(self) -> list[Keyword]:
        return [*self.record.rejected, *(tag for tag in self.record.tags if not self.shows(tag))]

    def shows(self, keyword: Keyword, but_for: Sequence[str] = ()) -> bool:
        """In every field, since a manager deletes a keyword only from the fields that it knows."""
        return all(self.lists(field, keyword) for field in self._in_use() if field not in but_for)

    def _in_use(self) -> list[str]:
        return list(KEYWORD_FIELDS)

    def lists(self, field: str, keyword: Keyword) -> bool:
        entries = self.fields[field].values()
        if field == FLAT:
            return word_key(keyword[-1]) in leaves(entries)
        return key(keyword) in map(key, entries)

    def _read_fields(self, more_flat: Sequence[str] = ()) -> Fields:
        texts = {field: xmp.values_of(self.packet, field) for field in KEYWORD_FIELDS}
        texts[FLAT] += more_flat
        fields = {
            field: {text: k for text in texts[field] if (k := parsed(text, separator))}
            for field, separator in KEYWORD_FIELDS.items()
        }
        ours = self.record.keywords
        for text in filter(is_path, fields[FLAT]):  # Bridge can write our paths there too
            if not without([path := parsed(text, "|")], ours):
                fields[FLAT][text] = path
        found = [keyword for entries in fields.values() for keyword in entries.values()]
        # What we spelled with look-alikes was not split, so a word like its piece is a person's.
        safe = levels(ours) if self.record.role else set()
        words = {word_key(w): w for keyword in (*ours, *self.inherits, *found) for w in keyword}
        plain = "\n".join(text for field in texts if field != FLAT for text in texts[field])
        unsafe = (word for its_key, word in words.items() if its_key not in safe or word in plain)
        return rejoined(fields, unsafe, levels(self.inherits), levels(ours))


class Inside(Layer):
    """The photo's own metadata."""

    def __init__(self, photo: Path | bytes) -> None:
        packet, self.outside_xmp = embedded(photo)
        super().__init__(packet)

    def own(self) -> list[Keyword]:
        """Managers repeat the XMP in IPTC and Exif, so our tags stay ours there."""
        return _by_people(self._read_fields(self.outside_xmp), self.record.tags)

    def rejected(self) -> list[Keyword]:
        """An export may have a sidecar's record, and lack its tags."""
        return super().rejected() if self.record.role == EMBEDDED else []

    def _in_use(self) -> list[str]:
        """Few programs that write into photos keep up the fields with levels."""
        return [field for field, entries in self.fields.items() if entries or field == FLAT]


class Sidecar(Layer):
    def __init__(
        self, path: Path, inherits: Sequence[Keyword] = (), tags_inside: Sequence[Keyword] = ()
    ) -> None:
        self.path, self.content = path, content_of(path)
        packet = xmp.new_packet() if self.content is None else parse_xml(self.content, path)
        if not xmp.is_packet(packet):
            raise TagsmithError(f"{path} is not XMP")
        super().__init__(packet, inherits)
        self._forget_stale_repetitions()
        is_new_to_us = not (self.record.role or self.record.tags)
        self.tags_from_photo = [
            tag
            for tag in tags_inside
            if is_new_to_us and any(self.lists(field, tag) for field in KEYWORD_FIELDS)
        ]
        """Ours, which a manager took from the photo when it made this file."""

    def _forget_stale_repetitions(self) -> None:
        """A manager does not keep up the fields that we started for other managers."""
        started, repeated = self.record.started_fields, self.record.repeated_keywords
        self.stale = [keyword for keyword in repeated if not self.shows(keyword, but_for=started)]
        for field in started:
            gone = [keyword[-1:] if field == FLAT else keyword for keyword in self.stale]
            self.fields[field] = {t: k for t, k in self.fields[field].items() if without([k], gone)}

    def keywords(self) -> list[Keyword]:
        """One that is filed elsewhere here than in the photo has been moved."""
        own = self.own()
        placed = leaves(keyword for keyword in own if len(keyword) > 1)
        moved = [k for k in self.inherits if word_key(k[-1]) in placed and not self.shows(k)]
        return _distinct([*without(self.inherits, [*self.deleted(), *moved]), *own])

    def own(self) -> list[Keyword]:
        return _by_people(self.fields, [*self.record.keywords, *self.tags_from_photo])

    def deleted(self) -> list[Keyword]:
        """The inherited keywords that a person deleted here."""
        gone = [keyword for keyword in self.record.copied_keywords if not self.shows(keyword)]
        deleted = set(map(key, without([*self.record.deleted_keywords, *gone], self.own())))
        return [keyword for keyword in self.inherits if key(keyword) in deleted]


def _by_people(fields: Fields, ours: list[Keyword]) -> list[Keyword]:
    # The flat field repeats the levels of the others, which makes those no keywords.
    repeated = levels(keyword for keyword in (*filed(fields), *ours) if len(keyword) > 1)
    flat = [keyword for keyword in fields[FLAT].values() if word_key(keyword[0]) not in repeated]
    return _distinct(without([*flat, *filed(fields)], ours))


def _distinct(keywords: list[Keyword]) -> list[Keyword]:
    """Each once. `Oslo` says nothing beside `Places|Oslo`."""
    placed = leaves(keyword for keyword in keywords if len(keyword) > 1)
    distinct: dict[Keyword, Keyword] = {}
    for keyword in keywords:
        if len(keyword) > 1 or word_key(keyword[0]) not in placed:
            distinct.setdefault(key(keyword), keyword)
    return list(distinct.values())
