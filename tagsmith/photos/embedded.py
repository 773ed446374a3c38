"""The metadata inside a photo, as one XMP packet. XMP counts before IPTC, and IPTC before Exif."""

import re
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from PIL import Image, ImageFile, IptcImagePlugin
from PIL.ExifTags import IFD
from PIL.ExifTags import Base as Exif

from tagsmith.core.errors import TagsmithError
from tagsmith.core.text import decode
from tagsmith.core.words import CONTROL_CHARACTERS, tidy
from tagsmith.core.xml import parse_xml
from tagsmith.photos import xmp
from tagsmith.photos.opening import opened

IPTC_KEYWORDS = (2, 25)
IPTC_FIELDS = {
    (2, 5): "dc:title",
    (2, 40): "photoshop:Instructions",
    (2, 80): "dc:creator",
    (2, 85): "photoshop:AuthorsPosition",
    (2, 90): "photoshop:City",
    (2, 92): "Iptc4xmpCore:Location",
    (2, 95): "photoshop:State",
    (2, 100): "Iptc4xmpCore:CountryCode",
    (2, 101): "photoshop:Country",
    (2, 103): "photoshop:TransmissionReference",
    (2, 105): "photoshop:Headline",
    (2, 110): "photoshop:Credit",
    (2, 115): "photoshop:Source",
    (2, 116): "dc:rights",
    (2, 120): "dc:description",
    (2, 122): "photoshop:CaptionWriter",
}
EXIF_FIELDS = {
    Exif.ImageDescription: "dc:description",
    Exif.Artist: "dc:creator",
    Exif.Copyright: "dc:rights",
    Exif.Rating: "xmp:Rating",
    Exif.XPTitle: "dc:title",
    Exif.XPComment: "dc:description",
    Exif.XPAuthor: "dc:creator",
    Exif.UserComment: "dc:description",
}
DARKTABLE_LABELS = {"0": "Red", "1": "Yellow", "2": "Green", "3": "Blue", "4": "Purple"}
CAMERAS_CAPTION = re.compile(r"([A-Z ]+ )?(DIGITAL CAMERA|DSC)|default")
NOT_IN_XML = dict.fromkeys([*CONTROL_CHARACTERS, 0x0B, 0x0C, *range(0x1C, 0x20), 0xFFFE, 0xFFFF])
EXTENSION = b"http://ns.adobe.com/xmp/extension/\0"


class Embedded(NamedTuple):
    packet: xmp.Element
    keywords_outside_xmp: list[str]


def embedded(photo: Path | bytes) -> Embedded:
    with opened(photo) as image:
        content = xmp_content(image)
        extension = _extension(image, content)
        iptc, exif = _iptc(image), _exif(image)
    packet = packet_of(content)
    with suppress(TagsmithError):  # editors often cut the extension short
        for name, value in xmp.properties_of(parse_xml(extension or b"<none/>", "it")).items():
            xmp.set_property(packet, name, value)

    colours = xmp.values_of(packet, "darktable:colorlabels")
    _fill(
        packet,
        [
            *((field, list(map(text_of, iptc.get(tag, ())))) for tag, field in IPTC_FIELDS.items()),
            *((field, [exif.get(tag, "")]) for tag, field in EXIF_FIELDS.items()),
            ("xmp:Label", [DARKTABLE_LABELS.get(number, "") for number in colours]),
        ],
    )
    windows = exif.get(Exif.XPKeywords, "").split(";")
    return Embedded(packet, _other_keywords(packet, iptc.get(IPTC_KEYWORDS, []), windows))


def xmp_content(image: ImageFile.ImageFile) -> bytes:
    if image.format == "PNG" and "xmp" not in image.info:
        image.load()  # its metadata may follow the pixels
    content = image.info.get("xmp") or b""  # a TIFF may declare it as text
    return content.encode("latin-1") if isinstance(content, str) else bytes(content)


def packet_of(content: bytes) -> xmp.Element:
    if b"\0" not in content[:4]:  # in UTF-16, zeros are no padding
        content = content.partition(b"\0")[0].partition(b"<?xpacket end")[0]
    packet = parse_xml(content if content.strip(b"\0 \n") else b"<none/>", "the XMP inside it")
    return packet if xmp.is_packet(packet) else xmp.new_packet()


def _extension(image: ImageFile.ImageFile, main: bytes) -> bytes:
    """The XMP that overflows a JPEG's first 64 kB. Each part has an id, a length and an offset."""
    segments = (segment for _, segment in getattr(image, "applist", ()))
    parts = sorted(s.removeprefix(EXTENSION) for s in segments if s.startswith(EXTENSION))
    return b"".join(part[40:] for part in parts if part[:32] in main)


def _iptc(image: ImageFile.ImageFile) -> dict[tuple[int, int], list[bytes]]:
    with suppress(Exception):  # viewers pass over damaged IPTC
        return {tag: _listed(v) for tag, v in (IptcImagePlugin.getiptcinfo(image) or {}).items()}
    return {}


def _listed(value: bytes | list[bytes] | None) -> list[bytes]:
    return [item for item in (value if isinstance(value, list) else [value]) if item]


def _exif(image: ImageFile.ImageFile) -> dict[int, str]:
    texts: dict[int, str] = {}
    with suppress(Exception):  # damaged Exif fails in many ways, and viewers pass over it
        exif = Image.Image.getexif(image)  # a PNG's own method would decode its pixels
        for tag in (Exif.XPKeywords, *EXIF_FIELDS):
            value = (exif.get_ifd(IFD.Exif) if tag == Exif.UserComment else exif).get(tag)
            if value and not CAMERAS_CAPTION.fullmatch(text := _exif_text(tag, value, exif.endian)):
                texts[tag] = text
    return texts


def _exif_text(tag: Exif, value: Any, endian: str | None) -> str:
    if tag.name.startswith("XP"):
        return _clean(bytes(value).decode("utf-16-le", "ignore"))
    if tag == Exif.UserComment and isinstance(value, bytes):
        charset, value = value[:8], value[8:]
        if charset == b"UNICODE\0":
            return _clean(value.decode("utf-16-be" if endian == ">" else "utf-16-le", "ignore"))
        if charset.strip(b"\0") not in (b"ASCII", b""):
            return ""
    # Pillow reads every text as Latin-1, though most are UTF-8.
    return text_of(value if isinstance(value, bytes) else str(value).encode("latin-1"))


def text_of(content: bytes) -> str:
    """Empty if the encoding is unknown, as a garbled copy would hide the original."""
    with suppress(TagsmithError):
        return _clean(decode(content.strip(b"\0"), "a text"))
    return ""


def _clean(text: str) -> str:
    return text.translate(NOT_IN_XML).strip()


def _fill(packet: xmp.Element, fields: list[tuple[str, list[str]]]) -> None:
    filled = {name for name, value in xmp.properties_of(packet).items() if _has_text(value)}
    for field, values in fields:
        if any(values) and (name := xmp.full_name(field)) not in filled:
            xmp.set_property(packet, name, xmp.new_property(field, list(filter(None, values))))
            filled.add(name)


def _has_text(value: xmp.Element) -> bool:
    return any(text.strip() for text in value.itertext())


def _other_keywords(packet: xmp.Element, iptc: list[bytes], windows: list[str]) -> list[str]:
    in_xmp = xmp.values_of(packet, "dc:subject")
    paths = xmp.values_of(packet, "lr:hierarchicalSubject")
    paths += xmp.values_of(packet, "digiKam:TagsList")
    known = [*in_xmp, *(re.split("[|/]", path)[-1] for path in paths)]
    words = [decode(word, "an IPTC keyword") for word in iptc if not _is_garbled_copy(word, known)]
    plain = xmp.properties_of(packet).get(xmp.full_name("dc:subject"))
    if plain is not None and not in_xmp:  # a text, where a list belongs
        words.append(plain.text or "")
    return list(filter(None, (tidy(_clean(word)) for word in (*words, *windows))))


def _is_garbled_copy(iptc: bytes, in_xmp: list[str]) -> bool:
    """IPTC often repeats the XMP, in an old encoding that it doesn't name."""
    is_utf8 = iptc.decode(errors="ignore").encode() == iptc
    outline = iptc.decode("ascii", "ignore").encode()
    is_copy = any(word.encode("ascii", "ignore") == outline for word in in_xmp)
    return is_copy and not is_utf8 and text_of(iptc) not in in_xmp
