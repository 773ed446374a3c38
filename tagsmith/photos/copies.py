"""Keeping a copy of a photo's metadata in a sidecar, since managers read only the sidecar."""

from tagsmith.photos import xmp
from tagsmith.photos.spelling import KEYWORD_FIELDS

KEYWORD_PROPERTIES = frozenset(map(xmp.full_name, KEYWORD_FIELDS))
OURS = xmp.full_name("tagsmith:")
MISLEADING = (
    # Edits that the pixels already show would be applied again.
    xmp.full_name("darktable:"),
    "{http://ns.adobe.com/camera-raw-settings/",
    "{http://ns.adobe.com/camera-raw-saved-settings/",
    # These would be wrong as soon as the photo is turned or cropped.
    *map(xmp.full_name, ("tiff:Orientation", "tiff:ImageWidth", "tiff:ImageLength")),
    *map(xmp.full_name, ("exif:PixelXDimension", "exif:PixelYDimension")),
    # These are, or point to, other parts of the photo's file: previews, depth, video, HDR.
    *map(xmp.full_name, ("xmpNote:", "xmp:Thumbnails", "photoshop:DocumentAncestors")),
    *map(xmp.full_name, ("tiff:NativeDigest", "exif:NativeDigest", "photoshop:LegacyIPTCDigest")),
    *(
        f"{{http://ns.google.com/photos/1.0/{part}/"
        for part in ("audio", "camera", "container", "depthmap", "image")
    ),
    "{http://ns.google.com/photos/dd/",
    "{http://ns.adobe.com/hdr-gain-map/",
)


def fingerprints(packet: xmp.Element) -> dict[str, str]:
    """Of all but the keywords and our record."""
    return {name: xmp.fingerprint(value) for name, value in _described(packet).items()}


def refresh(
    sidecar: xmp.Element, sources: list[xmp.Element], copied: dict[str, str]
) -> dict[str, str]:
    """Bring the copies up to date, but for those that a person changed. The last source wins."""
    originals = {
        name: value
        for source in sources
        for name, value in _described(source).items()
        if not name.startswith(MISLEADING)
    }
    present, copied = fingerprints(sidecar), dict(copied)
    for name in [*(originals | copied)]:
        if present.get(name) != copied.get(name):
            continue
        if name in originals:
            copied[name] = xmp.fingerprint(originals[name])
        else:
            del copied[name]
        if present.get(name) != copied.get(name):
            xmp.set_property(sidecar, name, originals.get(name))
    return copied


def _described(packet: xmp.Element) -> xmp.Properties:
    return {
        name: value
        for name, value in xmp.properties_of(packet).items()
        if name not in KEYWORD_PROPERTIES and not name.startswith(OURS)
    }
