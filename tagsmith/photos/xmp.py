"""Reading and changing the properties of an XMP packet."""

from collections.abc import Iterator, Sequence
from copy import deepcopy

from lxml import etree

from tagsmith.core.files import digest

NAMESPACES = {
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "xml": "http://www.w3.org/XML/1998/namespace",
    "dc": "http://purl.org/dc/elements/1.1/",
    "xmp": "http://ns.adobe.com/xap/1.0/",
    "xmpNote": "http://ns.adobe.com/xmp/note/",
    "exif": "http://ns.adobe.com/exif/1.0/",
    "tiff": "http://ns.adobe.com/tiff/1.0/",
    "photoshop": "http://ns.adobe.com/photoshop/1.0/",
    "Iptc4xmpCore": "http://iptc.org/std/Iptc4xmpCore/1.0/xmlns/",
    "lr": "http://ns.adobe.com/lightroom/1.0/",
    "digiKam": "http://www.digikam.org/ns/1.0/",
    "darktable": "http://darktable.sf.net/",
    "tagsmith": "urn:tagsmith:xmp:1.0/",
}
SYNTAX = (f"{{{NAMESPACES['rdf']}}}", f"{{{NAMESPACES['xml']}}}")
"""Names that start so are RDF's own, and no property's."""
ORDERED = {"dc:creator", "digiKam:TagsList"}
TRANSLATED = {"dc:title", "dc:description", "dc:rights"}

type Element = etree._Element
Properties = dict[str, Element]
"""By full name, as in `{http://ns.adobe.com/xap/1.0/}Rating`."""


def full_name(field: str) -> str:
    prefix, local = field.split(":")
    return f"{{{NAMESPACES[prefix]}}}{local}"


RDF, DESCRIPTION, ITEM = map(full_name, ("rdf:RDF", "rdf:Description", "rdf:li"))


def new_packet() -> Element:
    return etree.fromstring(
        '<x:xmpmeta xmlns:x="adobe:ns:meta/" x:xmptk="tagsmith">'
        f'<rdf:RDF xmlns:rdf="{NAMESPACES["rdf"]}"/></x:xmpmeta>'
    )


def is_packet(element: Element) -> bool:
    return next(element.iter(RDF), None) is not None


def to_bytes(packet: Element) -> bytes:
    return etree.tostring(packet.getroottree(), encoding="utf-8") + b"\n"


def to_embedded(packet: Element) -> bytes:
    """Within the marks by which programs find XMP in a file. Empty if it says nothing."""
    if not properties_of(packet):
        return b""
    start = '<?xpacket begin="\ufeff" id="W5M0MpCehiHzreSzNTczkc9d"?>'.encode()
    return start + etree.tostring(packet, encoding="utf-8") + b'<?xpacket end="w"?>'


def properties_of(packet: Element) -> Properties:
    """Those written as attributes come as elements too."""
    properties = {}
    for description in _descriptions(packet):
        for name, value in description.items():
            if name.startswith("{") and not name.startswith(SYNTAX):
                used = {p: uri for p, uri in description.nsmap.items() if f"{{{uri}}}" in name}
                properties[name] = etree.Element(name, nsmap=used)
                properties[name].text = value
        properties |= {child.tag: child for child in description.iterchildren(etree.Element)}
    return properties


def set_property(packet: Element, name: str, value: Element | None) -> None:
    for description in _descriptions(packet):
        description.attrib.pop(name, None)
        for old in list(description.iterchildren(name)):
            description.remove(old)
    if value is not None:
        _append(packet, deepcopy(value))


def new_property(field: str, values: Sequence[str]) -> Element:
    """A text, or a list of the kind that the standard gives the field."""
    holder = _holder(field)
    if field in ORDERED:
        items = etree.SubElement(holder, full_name("rdf:Seq"))
        for value in values:
            etree.SubElement(items, ITEM).text = value
    elif field in TRANSLATED:
        items = etree.SubElement(holder, full_name("rdf:Alt"))
        etree.SubElement(items, ITEM, {full_name("xml:lang"): "x-default"}).text = values[0]
    else:
        holder.text = values[0]
    return holder


def fingerprint(value: Element) -> str:
    """The same for each of the ways in which programs write one value."""
    return digest(sorted(_texts(value, ()), key=lambda found: found[0]))


def values_of(packet: Element, field: str) -> list[str]:
    items = (item for holder in _holders(packet, field) for item in holder.iter(ITEM))
    return [text for item in items if (text := (item.text or "").strip())]


def set_values(packet: Element, field: str, values: Sequence[str]) -> None:
    """Make a list hold these values. Those that it holds already stay as they are."""
    present = values_of(packet, field)
    if outdated := set(present) - set(values):
        for holder in _holders(packet, field):
            for item in list(holder.iter(ITEM)):
                if (item.text or "").strip() in outdated:
                    item.getparent().remove(item)
            if next(holder.iter(ITEM), None) is None:
                holder.getparent().remove(holder)
    if missing := [value for value in dict.fromkeys(values) if value not in present]:
        items = _list_of(packet, field)
        for value in missing:
            etree.SubElement(items, ITEM).text = value


def _descriptions(packet: Element) -> list[Element]:
    return list(next(packet.iter(RDF), packet).iterchildren(DESCRIPTION))


def _holders(packet: Element, field: str) -> list[Element]:
    name = full_name(field)
    return [holder for each in _descriptions(packet) for holder in each.iterchildren(name)]


def _holder(field: str) -> Element:
    prefix = field.split(":")[0]
    return etree.Element(full_name(field), nsmap={prefix: NAMESPACES[prefix]})


def _list_of(packet: Element, field: str) -> Element:
    for holder in _holders(packet, field):
        if (items := holder.find("*")) is not None:
            return items
    name = full_name(field)
    if any(each.get(name) or each.findtext(name, "").strip() for each in _descriptions(packet)):
        raise ValueError(f"its {field} is not a list")
    set_property(packet, name, None)
    _append(packet, holder := _holder(field))
    return etree.SubElement(holder, full_name("rdf:Seq" if field in ORDERED else "rdf:Bag"))


def _append(packet: Element, value: Element) -> None:
    if not _descriptions(packet):
        etree.SubElement(next(packet.iter(RDF)), DESCRIPTION, {full_name("rdf:about"): ""})
    value.tail = "\n"
    _descriptions(packet)[0].append(value)


def _texts(element: Element, path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], str]]:
    path += () if element.tag.startswith(SYNTAX) else (element.tag,)
    if text := (element.text or element.get(full_name("rdf:resource"), "")).strip():
        yield path, text
    for name, value in element.items():
        if value.strip() and not name.startswith(SYNTAX):
            yield (*path, name), value.strip()
    for child in element.iterchildren(etree.Element):
        yield from _texts(child, path)
