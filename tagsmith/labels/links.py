"""The image names in a cell, which may be links, uploads' names or several at once."""

import re
from urllib.parse import unquote

from tagsmith.labels.image_names import ImageIndex
from tagsmith.labels.spreadsheet import from_text
from tagsmith.photos.kinds import is_image

ATTACHMENT = re.compile(r" \(https?://[^()\s]*\)")  # Airtable follows each name with its address
FORMULA = re.compile(r'=(?:HYPERLINK\(|IMAGE\()?"([^"]*)".*', re.IGNORECASE)
BETWEEN_NAMES = re.compile(r"(?:(?<=\.\w{3})|(?<=\.\w{4})) ?[;,|\r\n]+\s*")
LOCAL_FILE = re.compile(r"/data/local-files/?\?d=(.*)")  # Label Studio's two kinds of address
UPLOAD = re.compile(r"(?:.*/upload/(?:\d+/)?)?[0-9a-f]{8}-([^/]+)")
ADDRESS = re.compile(r"\w+://[^/]*([^?#]*)")


def image_names(cell: str, index: ImageIndex) -> list[str]:
    cell = from_text(ATTACHMENT.sub("", cell))
    if formula := FORMULA.fullmatch(cell):
        cell = formula[1]
    names = BETWEEN_NAMES.split(cell)
    return [image_name(name, index) for name in (names if all(map(is_image, names)) else [cell])]


def image_name(link: str, index: ImageIndex) -> str:
    if address := LOCAL_FILE.search(link) or ADDRESS.match(link):
        link = unquote(address[1])
    if (upload := UPLOAD.fullmatch(link)) and not index.knows(link):
        name = unquote(upload[1])
        spellings = (name, name.replace("_", " "))  # uploading turns spaces into underscores
        return next(filter(index.knows, spellings), link)
    return link
