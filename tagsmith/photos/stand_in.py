"""The metadata of the formats in which Pillow finds little or none: RAW, JPEG XL and JPEG 2000."""

import io
from contextlib import suppress

from PIL import Image, ImageFile

from tagsmith.photos import jpeg_2000, jpeg_xl

SIGNATURES = (*jpeg_xl.SIGNATURES, jpeg_2000.CONTAINER)
EXIF_GROUPS = ("Image", "Photo")
LONGEST_FIELD = 4096
"""Longer ones are previews, tables and maker notes."""


def stand_in(source: str | bytes) -> ImageFile.ImageFile:
    """A JPEG of one pixel with the file's Exif, IPTC and XMP, as far as Exiv2 can read them."""
    import exiv2

    exiv2.LogMsg.setLevel(exiv2.LogMsg.Level.mute)
    Image.new("L", (1, 1)).save(blank := io.BytesIO(), "JPEG")
    copy, packet = exiv2.ImageFactory.open(content := blank.getvalue()), ""
    with suppress(exiv2.Exiv2Error):
        original = exiv2.ImageFactory.open(source)
        original.readMetadata()
        packet = original.xmpPacket()
        for field in original.exifData():
            if field.groupName() in EXIF_GROUPS and field.size() <= LONGEST_FIELD:
                copy.exifData().add(field)
        copy.setIptcData(original.iptcData())
        copy.writeMetadata()
        content = bytes(copy.data())
    image = Image.open(io.BytesIO(content), formats=["JPEG"])
    image.info["xmp"] = packet.encode(errors="surrogateescape")  # it may not fit in a JPEG
    return image
