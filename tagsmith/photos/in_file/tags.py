"""Which tags a photo's XMP gets, and how they leave it again without a trace."""

from collections.abc import Sequence
from pathlib import Path

from tagsmith.core.errors import TagsmithError
from tagsmith.photos import xmp
from tagsmith.photos.embedded import packet_of, xmp_content
from tagsmith.photos.in_file.rewriting import rewritten
from tagsmith.photos.keyword_fields import outdated_words, track_started_fields, write_keywords
from tagsmith.photos.keyword_layers import Inside, Layer
from tagsmith.photos.keywords import PhotoKeywords
from tagsmith.photos.opening import opened
from tagsmith.photos.record import EMBEDDED, Record
from tagsmith.photos.replacing import EditedMeanwhileError, replace, retried
from tagsmith.photos.sidecar_files import sidecars_of
from tagsmith.photos.spelling import FLAT, KEYWORD_FIELDS, Keyword, Tag, without

LIGHTROOMS_FIELDS = (FLAT, "lr:hierarchicalSubject")
"""We start no other, since it would keep the keywords that people delete in Lightroom."""


def embedded_tags(photo: Path) -> list[Keyword]:
    return _ours(Inside(photo)).tags


@retried
def embed_tags(photo: Path, tags: Sequence[Tag], insisted: Sequence[Tag] = ()) -> bool:
    """As `write_tags`, but inside the photo."""
    read = PhotoKeywords(photo, sidecars_of(photo))
    inside, old = read.inside, _ours(read.inside)
    new = Record(EMBEDDED, read.welcome(tags, insisted), read.rejected([inside], insisted))
    is_same = ({*new.tags}, {*new.rejected}) == ({*old.tags}, {*old.rejected})
    if is_same and all(map(inside.shows, new.tags)):
        return False
    before = photo.read_bytes()
    if xmp.to_bytes(Inside(before).packet) != xmp.to_bytes(inside.packet):
        raise EditedMeanwhileError(f"another program keeps changing {photo}")
    with opened(before) as image:
        packet = packet_of(xmp_content(image))
    try:
        outdated = _update(Layer(packet), inside, new)
    except ValueError as error:
        raise TagsmithError(f"a keyword can't be written into it: {error}") from error
    after = rewritten(before, xmp.to_embedded(packet), outdated)
    _check_keywords(inside, Inside(after), new)
    replace(photo, before, after, photo)
    return True


def _ours(inside: Inside) -> Record:
    """An export may have a sidecar's record, which gives no leave to change the photo."""
    return inside.record if inside.record.role == EMBEDDED else Record()


def _update(layer: Layer, inside: Inside, new: Record) -> set[str]:
    """Return the keys of the words that have left the flat list."""
    old, own = layer.record, inside.own()
    old.copied_keywords = []  # in an export, they are the photo's own
    started = [field for field in LIGHTROOMS_FIELDS if new.tags and not layer.fields[field]]
    fields = [field for field in KEYWORD_FIELDS if layer.fields[field] or field in started]
    write_keywords(layer, own, new, fields, started)
    track_started_fields(layer, new, started, own, inside.outside_xmp)
    new.write(layer.packet)
    return outdated_words(old, own, new)


def _check_keywords(before: Inside, after: Inside, wanted: Record) -> None:
    if without(before.own(), after.own()) or without(after.own(), before.own()):
        raise TagsmithError("its own keywords would have changed")
    if {*after.record.tags} != {*wanted.tags} or not all(map(after.shows, wanted.tags)):
        raise TagsmithError("the tags could not be read back from it")
