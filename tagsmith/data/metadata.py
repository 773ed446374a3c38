"""Reading keywords from a photo and from its XMP sidecar."""

import os
from pathlib import Path

from lxml import etree
from PIL import IptcImagePlugin

from tagsmith.core.errors import TagsmithError
from tagsmith.data.images import opened
from tagsmith.data.text import decode, read_bytes
from tagsmith.data.vocabulary import label_key
from tagsmith.data.xml import parse_xml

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


def sidecar_of(photo: Path) -> Path:
    """`photo.jpg.xmp`, unless only another spelling exists."""
    bases = (str(photo), os.path.splitext(photo)[0])
    names = [base + suffix for base in bases for suffix in (".xmp", ".XMP")]
    return Path(next(filter(os.path.lexists, names), names[0]))


def items_of(packet: etree._Element, field: str) -> list[etree._Element]:
    return packet.findall(f".//rdf:RDF/rdf:Description/{field}/*/rdf:li", NAMESPACES) or (
        packet.findall(f"rdf:Description/{field}/*/rdf:li", NAMESPACES)
    )


def values_of(packet: etree._Element, field: str) -> list[str]:
    return [text for item in items_of(packet, field) if (text := (item.text or "").strip())]


def keywords_in(packet: etree._Element) -> list[Keyword]:
    flat = values_of(packet, "dc:subject")
    return [
        # A flat keyword such as AC/DC stays whole, even where a slash separates levels.
        tuple(value.split(separator)) if separator and value not in flat else (value,)
        for field, separator in KEYWORD_FIELDS.items()
        for value in values_of(packet, field)
    ]


def embedded(photo: Path) -> tuple[list[Keyword], list[str]]:
    """The keywords inside a photo, and those among them that tagsmith once gave."""
    with opened(photo) as image:
        if image.format == "PNG" and "xmp" not in image.info:
            image.load()  # its metadata may follow the pixels
        xmp = image.info.get("xmp") or b""
        iptc = (IptcImagePlugin.getiptcinfo(image) or {}).get(IPTC_KEYWORDS) or []
    words = [iptc] if isinstance(iptc, bytes) else iptc
    keywords: list[Keyword] = [(decode(word, "an IPTC keyword").strip(),) for word in words]
    if not (xmp := xmp.strip(b"\0 \n")):
        return keywords, []
    packet = parse_xml(xmp, "the XMP inside it")
    return keywords_in(packet) + keywords, values_of(packet, OUR_TAGS)


def read_sidecar(path: Path) -> etree._Element:
    packet = parse_xml(read_bytes(path), path)
    if next(packet.iter(f"{{{NAMESPACES['rdf']}}}RDF"), None) is None:
        raise TagsmithError(f"{path} is not XMP")
    return packet


def keywords_by_people(photo: Path) -> list[str]:
    """A photo's keywords, without those that tagsmith wrote."""
    keywords, ours = embedded(photo)
    if (sidecar := sidecar_of(photo)).exists():
        packet = read_sidecar(sidecar)
        keywords += keywords_in(packet)
        ours += values_of(packet, OUR_TAGS)
    excluded = {"", *map(label_key, ours)}
    leaves = (levels[-1] for levels in keywords if levels[0] != "darktable")  # its own notes
    return [leaf for leaf in dict.fromkeys(leaves) if label_key(leaf) not in excluded]
