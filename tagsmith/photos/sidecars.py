"""Writing tags to XMP sidecars, where photo managers read them. Photos are never touched."""

import os
import shutil
from collections.abc import Sequence
from pathlib import Path

from lxml import etree

from tagsmith.core.errors import TagsmithError
from tagsmith.core.files import atomic
from tagsmith.core.words import label_key
from tagsmith.photos.keywords import (
    KEYWORD_FIELDS,
    NAMESPACES,
    OUR_TAGS,
    Keyword,
    items_of,
    keywords_by_people,
    keywords_in,
    rdf_of,
    read_sidecar,
    sidecars_of,
    values_of,
)
from tagsmith.photos.walking import SUFFIXES

EMPTY = (
    f'<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="{NAMESPACES["rdf"]}"/></x:xmpmeta>'
)


def write_tags(photo: Path, tags: Sequence[str]) -> bool:
    """Replace the tags that tagsmith gave a photo, and say whether a sidecar changed."""
    theirs, main = keywords_by_people(photo), _sidecar_for(photo)
    wanted = {**dict.fromkeys(sidecars_of(photo), ()), main: tags}
    changed = [_merge(sidecar, theirs, ours) for sidecar, ours in wanted.items()]
    return any(changed)


def _merge(sidecar: Path, theirs: list[Keyword], tags: Sequence[str]) -> bool:
    packet = read_sidecar(sidecar) if sidecar.exists() else etree.fromstring(EMPTY)
    taken = {label_key(keyword[-1]) for keyword in theirs}
    ours = [tag for tag in tags if label_key(tag) not in taken]
    before = values_of(packet, OUR_TAGS)
    if set(ours) == set(before):
        return False

    outdated = set(map(label_key, before)) - set(map(label_key, ours)) - taken
    # A tag of ours that a person has deleted stays deleted.
    present = {label_key(keyword[-1]) for keyword in keywords_in(packet)}
    shown = [tag for tag in ours if tag not in before or label_key(tag) in present]
    try:
        for field, separator in KEYWORD_FIELDS.items():
            _remove(packet, field, outdated)
            # A manager reads only the first field that it finds, so a new one must hold it all.
            copied = [] if values_of(packet, field) or not ours else _spelled(theirs, separator)
            _add(packet, field, [*copied, *shown])
        _remove(packet, OUR_TAGS, set(map(label_key, before)))
        _add(packet, OUR_TAGS, ours)
    except ValueError as error:
        raise TagsmithError(f"a keyword can't be written to {sidecar}: {error}") from error
    _replace(sidecar.resolve(), packet)
    return True


def _sidecar_for(photo: Path) -> Path:
    own = Path(f"{photo}.xmp")
    existing = next(iter(sidecars_of(photo)), own)
    if existing.stem == photo.name:
        return existing
    # With a.jpg and a.png, each would replace the other's tags in a.xmp.
    namesakes = (photo.with_suffix(s) for suffix in SUFFIXES for s in (suffix, suffix.upper()))
    return own if any(p.exists() and not p.samefile(photo) for p in namesakes) else existing


def _spelled(keywords: list[Keyword], separator: str) -> list[str]:
    if not separator:
        return [keyword[-1] for keyword in keywords]
    filed = {level for keyword in keywords if len(keyword) > 1 for level in keyword}
    return [separator.join(k) for k in keywords if len(k) > 1 or k[0] not in filed]


def _remove(packet: etree._Element, field: str, keys: set[str]) -> None:
    for item in items_of(packet, field):
        if label_key(item.text or "") in keys:
            bag, holder = item.getparent(), item.getparent().getparent()
            bag.remove(item)
            if not len(bag):
                holder.getparent().remove(holder)


def _add(packet: etree._Element, field: str, values: Sequence[str]) -> None:
    present = set(map(label_key, values_of(packet, field)))
    for value in values:
        if label_key(value) not in present:
            etree.SubElement(_list_of(packet, field), _tag("rdf:li")).text = value
            present.add(label_key(value))


def _list_of(packet: etree._Element, field: str) -> etree._Element:
    rdf = rdf_of(packet)
    if (existing := rdf.find(f"rdf:Description/{field}/*", NAMESPACES)) is not None:
        return existing
    if rdf.xpath(f"rdf:Description/@{field} | rdf:Description/{field}", namespaces=NAMESPACES):
        raise ValueError(f"its {field} is not a list")
    if (description := rdf.find("rdf:Description", NAMESPACES)) is None:
        description = etree.SubElement(rdf, _tag("rdf:Description"), {_tag("rdf:about"): ""})
    prefix = field.split(":")[0]
    holder = etree.SubElement(description, _tag(field), nsmap={prefix: NAMESPACES[prefix]})
    holder.tail = "\n"
    return etree.SubElement(holder, _tag("rdf:Seq" if prefix == "digiKam" else "rdf:Bag"))


def _tag(name: str) -> str:
    prefix, local = name.split(":")
    return f"{{{NAMESPACES[prefix]}}}{local}"


def _replace(sidecar: Path, packet: etree._Element) -> None:
    if sidecar.exists() and not (os.access(sidecar, os.W_OK) and sidecar.stat().st_mode & 0o200):
        raise TagsmithError(f"{sidecar} is read-only")
    with atomic(sidecar) as temporary:
        temporary.write_bytes(etree.tostring(packet.getroottree(), encoding="utf-8") + b"\n")
        if sidecar.exists():
            shutil.copymode(sidecar, temporary)
