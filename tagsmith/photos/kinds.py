"""What a file's or a folder's name says of it."""

import os


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


CAMERA_SUFFIXES = _names(".jpg .jpeg .jpe .jfif .heic .heif .hif")
"""What a camera writes beside a RAW file."""
RAW_SUFFIXES = _names(
    ".3fr .arw .cr2 .cr3 .crw .dcr .dng .erf .fff .iiq .kdc .mef .mos .mrw .nef .nrw "
    ".orf .ori .pef .raf .raw .rw2 .rwl .sr2 .srf .srw .x3f"
)
SUFFIXES = CAMERA_SUFFIXES | _names(
    ".png .gif .webp .tif .tiff .bmp .avif .mpo .jxl .jp2 .j2k .j2c .jpf .jpx"
)
"""Of the photos that are not RAW."""
VIDEO_SUFFIXES = _names(
    ".3g2 .3gp .avi .braw .crm .dv .flv .insv .lrv .m2t .m2ts .m4v .mkv .mod .mov .mp4 .mpeg "
    ".mpg .mts .mxf .r3d .vob .webm .wmv"
)
COMPANION_SUFFIXES = _names(".xmp .aae .acr .arp .dop .on1 .pp3 .thm")
SYSTEM_FILES = _names("thumbs.db desktop.ini picasa.ini")
HOUSEKEEPING_FOLDERS = _names(
    "@eadir @recycle @recently-snapshot @__thumb #recycle #snapshot $recycle.bin recycler "
    "__macosx lost+found"
) | {"system volume information", "network trash folder", "ipod photo cache"}
CATALOGUE_SUFFIXES = _names(
    ".lrdata .lrcat-data .lrlibrary .photoslibrary .photolibrary .migratedphotolibrary "
    ".aplibrary .migratedaplibrary .cocatalog"
)


def suffix_of(path: str | os.PathLike[str]) -> str:
    """In lower case. This is asked of every file, and `splitext` takes three times as long."""
    _, dot, suffix = os.fspath(path).rpartition(".")
    return dot + suffix.lower() if dot and "/" not in suffix and os.sep not in suffix else ""


def is_raw(path: str | os.PathLike[str]) -> bool:
    return suffix_of(path) in RAW_SUFFIXES


def is_image(path: str) -> bool:
    return (suffix := suffix_of(path)) in SUFFIXES or suffix in RAW_SUFFIXES


def is_housekeeping(name: str) -> bool:
    """Whether it is a bin, a snapshot, or a catalogue's folder of previews."""
    return name.lower() in HOUSEKEEPING_FOLDERS or suffix_of(name) in CATALOGUE_SUFFIXES


def is_companion(path: str) -> bool:
    """Whether the file only describes others, so that nobody would miss it among the photos."""
    return suffix_of(path) in COMPANION_SUFFIXES or os.path.basename(path).lower() in SYSTEM_FILES
