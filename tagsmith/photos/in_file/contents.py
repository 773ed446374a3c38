"""All of a photo's file that writing tags must leave as it is, each part under its name."""

from collections.abc import Iterator, Mapping
from typing import Any

from PIL import Image, ImageFile, IptcImagePlugin, TiffImagePlugin
from PIL.ExifTags import IFD
from PIL.ExifTags import Base as Exif

from tagsmith.core.errors import TagsmithError
from tagsmith.photos.embedded import IPTC_KEYWORDS
from tagsmith.photos.in_file.blocks import blocks_of, pictures_in, size_from_index

IPTC_RESOURCE = 0x0404
DIRECTORIES = (IFD.Exif, IFD.GPSInfo)
DATA = {
    Exif.StripOffsets: Exif.StripByteCounts,
    Exif.TileOffsets: Exif.TileByteCounts,
    Exif.JpegIFOffset: Exif.JpegIFByteCount,
}
CHECKED_APART = {
    *DIRECTORIES,
    IFD.Interop,
    *DATA,
    Exif.XMLPacket,
    Exif.IPTCNAA,
    Exif.ImageResources,
}


def contents(image: ImageFile.ImageFile, content: bytes) -> dict[str, object]:
    iptc = IptcImagePlugin.getiptcinfo(image) or {}
    common = {"IPTC": {tag: value for tag, value in iptc.items() if tag != IPTC_KEYWORDS}}
    if isinstance(image, TiffImagePlugin.TiffImageFile):
        return common | _of_tiff(image, content)
    blocks = blocks_of(content)
    return common | {
        "pixels or metadata": [b for b in blocks if b.kind not in ("XMP", "IPTC", "index")],
        "Photoshop data": _without_iptc(image.info.get("photoshop", {})),
        "further pictures": [
            (picture.size, picture.offset and size_from_index(blocks) - picture.offset)
            for index in blocks
            if index.kind == "index"
            for picture in pictures_in(index)[1:]
        ],
    }


def _of_tiff(image: TiffImagePlugin.TiffImageFile, content: bytes) -> dict[str, object]:
    """By value, since everything moves when a TIFF is rewritten."""
    pixels, fields, resources = [], [], []
    for page in range(image.n_frames):
        image.seek(page)
        if Exif.SubIFDs in image.tag_v2:
            raise TagsmithError("it holds pictures within pictures, which can't be checked")
        pixels.append(list(_data(image.tag_v2, memoryview(content))))
        fields.append(list(map(_comparable, _directories(image.getexif()))))
        resources.append(_without_iptc(image.get_photoshop_blocks()))
    return {"pixels": pixels, "Exif": fields, "Photoshop data": resources}


def _data(fields: Mapping[int, Any], content: memoryview) -> Iterator[memoryview]:
    for offsets, counts in DATA.items():
        if offsets in fields:
            for offset, count in zip(_tuple(fields[offsets]), _tuple(fields[counts]), strict=True):
                yield content[offset : offset + count]


def _tuple(value: Any) -> tuple[int, ...]:
    return value if isinstance(value, tuple) else (value,)


def _directories(exif: Image.Exif) -> list[Mapping[int, Any]]:
    directories = [exif, *map(exif.get_ifd, DIRECTORIES)]
    return directories + ([exif.get_ifd(IFD.Interop)] if IFD.Interop in directories[1] else [])


def _comparable(directory: Mapping[int, Any]) -> dict[int, str]:
    """As text, since cameras write 0/0, which equals nothing."""
    return {tag: repr(value) for tag, value in directory.items() if tag not in CHECKED_APART}


def _without_iptc(resources: Mapping[int, Any]) -> dict[int, Any]:
    return {number: value for number, value in resources.items() if number != IPTC_RESOURCE}
