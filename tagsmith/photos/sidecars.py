"""Writing tags to XMP sidecars, where photo managers read them. Photos are never touched."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from tagsmith.core.errors import TagsmithError
from tagsmith.photos import copies, xmp
from tagsmith.photos.keyword_fields import track_started_fields, write_keywords
from tagsmith.photos.keyword_layers import Sidecar
from tagsmith.photos.keywords import PhotoKeywords
from tagsmith.photos.record import CREATED, JOINED, Record
from tagsmith.photos.replacing import replace, retried
from tagsmith.photos.sidecar_files import short_sidecar, sidecars_for, sidecars_of
from tagsmith.photos.spelling import Keyword, Tag, filed, other_than, without, word_key

START_IN_0_1_0 = (
    f'<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="{xmp.NAMESPACES["rdf"]}">'
    '<rdf:Description rdf:about=""'
).encode()


@retried
def write_tags(
    photo: Path, tags: Sequence[Tag], insisted: Sequence[Tag] = (), *, for_lightroom: bool = False
) -> bool:
    """Replace the tags that tagsmith gave a photo, and say whether a sidecar changed.

    A tag that a person deleted stays deleted, unless it is `insisted` on.
    """
    existing = sidecars_of(photo)
    takers = sidecars_for(photo, existing, for_lightroom)
    read = PhotoKeywords(photo, [*takers, *existing])
    inside, (main, *others) = read.inside.packet, read.sidecars
    sources = [inside, *(sidecar.packet for sidecar in others)]
    others += _tagged_by_mistake(photo, existing)

    rejected = read.rejected([main, *others], insisted)
    welcome = other_than(read.welcome(tags, insisted), rejected)
    # The main one goes first, as it takes over the rejections of the others.
    changed = [_update(main, photo, sources, welcome, rejected)]
    for other in others:
        given = welcome if other.path in takers else []
        changed.append(_update(other, photo, [inside], given, read.rejected([other], insisted)))
    return any(changed)


def our_tags(photo: Path) -> list[Keyword]:
    """The tags that tagsmith last wrote to a photo's sidecars."""
    return list(dict.fromkeys(t for path in sidecars_of(photo) for t in Sidecar(path).record.tags))


def _tagged_by_mistake(photo: Path, its_own: list[Path]) -> list[Sidecar]:
    """Release 0.1.0 put a JPEG's tags into the sidecar of the RAW file beside it."""
    if (path := short_sidecar(photo)) and path not in its_own and not path.with_suffix("").exists():
        with suppress(TagsmithError, OSError):  # not this photo's file, so not its fault
            sidecar = Sidecar(path)
            return [sidecar] if sidecar.record.tags and not sidecar.record.role else []
    return []


def _update(
    sidecar: Sidecar,
    photo: Path,
    sources: list[xmp.Element],
    tags: list[Keyword],
    rejected: list[Keyword],
) -> bool:
    packet, old = sidecar.packet, sidecar.record
    if sidecar.content is None and not tags and not rejected:
        return False
    before = xmp.to_bytes(packet)
    if not old.role:
        _adopt(sidecar, photo)
    inherited = sidecar.inherits if _needs_copies(sidecar, tags) else []
    if not inherited:  # a tag that a person has since put into the photo stays, as theirs
        old.tags = other_than(old.tags, sidecar.inherits)
    own = sidecar.own()
    if tags and not filed(sidecar.fields):  # our new fields keep a word's place in the photo's tree
        placed = {word_key(keyword[-1]): keyword for keyword in inherited}
        own = [placed.get(word_key(keyword[-1]), keyword) for keyword in own]
    new = Record(old.role, tags, rejected, deleted_keywords=sidecar.deleted())
    new.copied_keywords = without(inherited, [*own, *new.deleted_keywords])

    is_needed = tags or rejected or own or new.deleted_keywords
    if old.role == CREATED and not is_needed and _is_otherwise_untouched(sidecar):
        replace(sidecar.path, sidecar.content, None, photo)
        return True
    is_first = new.keywords and not old.keywords  # later, an empty field is a person's doing
    started = [field for field, entries in sidecar.fields.items() if is_first and not entries]
    try:
        write_keywords(sidecar, own, new, started=started)
        if old.role == CREATED:
            new.copied_properties = copies.refresh(packet, sources, old.copied_properties)
        else:
            repeated = [keyword for keyword in own if sidecar.shows(keyword, but_for=started)]
            track_started_fields(sidecar, new, started, repeated)
        new.write(packet)
    except ValueError as error:
        raise TagsmithError(f"a keyword can't be written to {sidecar.path}: {error}") from error
    if (after := xmp.to_bytes(packet)) != before:
        replace(sidecar.path, sidecar.content, after, photo)
    return after != before


def _adopt(sidecar: Sidecar, photo: Path) -> None:
    """Complete the record of a sidecar that is new, another program's, or from release 0.1.0."""
    record, content = sidecar.record, sidecar.content
    is_ours = content is None or (
        (record.tags or content.startswith(START_IN_0_1_0))
        and sidecar.path.stem == photo.name
        and not copies.fingerprints(sidecar.packet)
    )
    record.role = CREATED if is_ours else JOINED
    record.tags += sidecar.tags_from_photo
    if is_ours:
        record.copied_keywords = list(filter(sidecar.shows, sidecar.inherits))


def _needs_copies(sidecar: Sidecar, tags: list[Keyword]) -> bool:
    """Whether our fields would hide the photo's keywords."""
    if sidecar.record.role == CREATED:
        return True
    if not sidecar.own():
        return bool(tags)
    # A keyword that a manager's list lacks was perhaps deleted there.
    return bool(sidecar.record.copied_keywords or (tags and not filed(sidecar.fields)))


def _is_otherwise_untouched(sidecar: Sidecar) -> bool:
    return (
        copies.fingerprints(sidecar.packet) == sidecar.record.copied_properties
        and not sidecar.packet.xpath("//comment()")
        and not sidecar.path.is_symlink()
    )
