"""Reading keywords from a photo and from its XMP sidecar."""

import os
from pathlib import Path

from lxml import etree
from PIL import IptcImagePlugin

from tagsmith.core.errors import TagsmithError
from tagsmith.core.text import decode, read_bytes
from tagsmith.core.words import label_key, tidy
from tagsmith.core.xml import parse_xml
from tagsmith.photos.images import opened

NAMESPACES = {
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "dc": "http://purl.org/dc/elements/1.1/",
    "lr": "http://ns.adobe.com/lightroom/1.0/",
    "digiKam": "http://www.digikam.org/ns/1.0/",
    "tagsmith": "urn:tagsmith:xmp:1.0/",
}
KEYWORD_FIELDS = {"dc:subject": "", "lr:hierarchicalSubject": "|", "digiKam:TagsList": "/"}
"""Each field, and what separates the levels of a keyword in it."""
OUR_TAGS = "tagsmith:Tags"
IPTC_KEYWORDS = (2, 25)

Keyword = tuple[str, ...]
"""Its levels, as in ("Places", "Oslo")."""


def sidecars_of(photo: Path) -> list[Path]:
    """Those that exist: `photo.jpg.xmp` first, then `photo.xmp`."""
    bases = (str(photo), os.path.splitext(photo)[0])
    spellings = ((f"{base}.xmp", f"{base}.XMP") for base in bases)
    found = (next(filter(os.path.isfile, names), None) for names in spellings)
    return [Path(name) for name in found if name]


def rdf_of(packet: etree._Element) -> etree._Element:
    return next(packet.iter(f"{{{NAMESPACES['rdf']}}}RDF"), packet)


def items_of(packet: etree._Element, field: str) -> list[etree._Element]:
    return list(rdf_of(packet).iterfind(f"rdf:Description/{field}/*/rdf:li", NAMESPACES))


def values_of(packet: etree._Element, field: str) -> list[str]:
    return [text for item in items_of(packet, field) if (text := (item.text or "").strip())]


def keywords_in(packet: etree._Element) -> list[Keyword]:
    keywords: list[Keyword] = []
    for field, separator in KEYWORD_FIELDS.items():
        # An earlier field shows when a slash is part of a keyword, as in AC/DC.
        earlier = {separator.join(keyword): keyword for keyword in keywords}
        for value in values_of(packet, field):
            keywords.append(
                earlier.get(value, tuple(value.split(separator))) if separator else (value,)
            )
    return keywords


def embedded(photo: Path) -> tuple[list[Keyword], list[str]]:
    """The keywords inside a photo, and those among them that tagsmith once gave."""
    with opened(photo) as image:
        if image.format == "PNG" and "xmp" not in image.info:
            image.load()  # its metadata may follow the pixels
        xmp = image.info.get("xmp") or b""
        iptc = (IptcImagePlugin.getiptcinfo(image) or {}).get(IPTC_KEYWORDS) or []
    packet = parse_xml(xmp.strip(b"\0 \n") or b"<none/>", "the XMP inside it")
    keywords, words = keywords_in(packet), [iptc] if isinstance(iptc, bytes) else iptc
    words = [word for word in words if not _is_garbled_copy(word, keywords)]
    keywords += [(tidy(decode(word, "an IPTC keyword")),) for word in words]
    return keywords, values_of(packet, OUR_TAGS)


def _is_garbled_copy(iptc: bytes, in_xmp: list[Keyword]) -> bool:
    """IPTC often repeats the XMP, in an old encoding that it doesn't name."""
    is_utf8 = iptc.decode(errors="ignore").encode() == iptc
    outline = iptc.decode("ascii", "ignore").encode()
    return not is_utf8 and any(k[-1].encode("ascii", "ignore") == outline for k in in_xmp)


def read_sidecar(path: Path) -> etree._Element:
    packet = parse_xml(read_bytes(path), path)
    if rdf_of(packet).tag != f"{{{NAMESPACES['rdf']}}}RDF":
        raise TagsmithError(f"{path} is not XMP")
    return packet


def keywords_by_people(photo: Path) -> list[Keyword]:
    """A photo's keywords, without those that tagsmith wrote."""
    keywords, ours = embedded(photo)
    for packet in map(read_sidecar, sidecars_of(photo)):
        keywords += keywords_in(packet)
        ours += values_of(packet, OUR_TAGS)
    excluded = {"", *map(label_key, ours)}
    # tagsmith writes no hierarchies, so a tag that has been filed under one is a person's.
    return [k for k in dict.fromkeys(keywords) if len(k) > 1 or label_key(k[0]) not in excluded]
