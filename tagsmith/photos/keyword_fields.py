"""Putting our keywords into a packet's fields, among those of people."""

from collections.abc import Container, Iterable, Sequence

from tagsmith.photos import xmp
from tagsmith.photos.keyword_layers import Layer
from tagsmith.photos.record import Record
from tagsmith.photos.spelling import (
    FLAT,
    KEYWORD_FIELDS,
    Keyword,
    filed,
    levels,
    parsed,
    spelled,
    without,
    word_key,
)


def write_keywords(
    layer: Layer,
    own: list[Keyword],
    new: Record,
    fields: Iterable[str] = KEYWORD_FIELDS,
    started: Container[str] = (),
) -> None:
    """Replace the keywords of the layer's record with those of `new`.

    A manager reads only the first field that it finds, so one that is `started` gets people's
    `own` keywords too.
    """
    before, ours = layer.record.keywords, new.keywords
    for field in fields:
        separator, entries = KEYWORD_FIELDS[field], layer.fields[field]
        if field == FLAT:
            gone = [keyword for keyword in before if len(keyword) > 1]
            gone += ((word,) for word in outdated_words(layer.record, own, new))
            added = [keyword[-1:] for keyword in ([*own, *ours] if field in started else ours)]
        else:
            gone = before
            added = [*(own if field in started else _like_our_levels(layer, own, ours)), *ours]
        kept = [text for text, keyword in entries.items() if without([keyword], gone)]
        added = without(added, (parsed(text, separator) for text in kept))
        xmp.set_values(layer.packet, field, [*kept, *(spelled(k, separator) for k in added)])


def track_started_fields(
    layer: Layer,
    new: Record,
    started: list[str],
    repeated: list[Keyword],
    outside_xmp: Sequence[str] = (),
) -> None:
    """Note the fields that we start in another's packet, and remove them with our last keyword."""
    old = layer.record
    if new.keywords:
        new.started_fields = [*old.started_fields, *started]
        new.repeated_keywords = without(old.repeated_keywords, layer.stale)
        new.repeated_keywords += repeated if started else []
    elif _started_fields_add_nothing(Layer(layer.packet), outside_xmp):
        for field in old.started_fields:
            xmp.set_values(layer.packet, field, [])


def _started_fields_add_nothing(layer: Layer, outside_xmp: Sequence[str]) -> bool:
    """Whether they hold only what we repeated there, and that is still found elsewhere."""
    started = layer.record.started_fields
    elsewhere: list[Keyword] = [(word,) for word in outside_xmp]
    for field in KEYWORD_FIELDS.keys() - started:
        elsewhere += layer.fields[field].values()
    return not any(
        without(layer.fields[field].values(), [k[-1:] if field == FLAT else k for k in keywords])
        for field in started
        for keywords in (layer.record.repeated_keywords, elsewhere)
    )


def outdated_words(old: Record, own: list[Keyword], new: Record) -> set[str]:
    """The keys to take from a flat list, to which managers add our keywords' parents."""
    return levels(old.keywords) - levels([*own, *new.keywords])


def _like_our_levels(layer: Layer, own: list[Keyword], ours: list[Keyword]) -> list[Keyword]:
    """People's flat keywords that would be taken for parents of ours, unless they are filed."""
    our_levels = levels(keyword for keyword in ours if len(keyword) > 1)
    unfiled = without(own, filed(layer.fields))
    return [k for k in unfiled if len(k) == 1 and word_key(k[0]) in our_levels]
