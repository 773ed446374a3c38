"""The version of everything between a photo's file and its vector.

It is part of every embedding's key, so raising it has every user embed again. Raise it only when
vectors change: tests/encoders/test_stored_vectors.py says when they have.
"""

VERSION = 1
_FIRST_NAMES = {
    "backbone": "ca4db2b46173150c",
    "trunk": "e5224f6e1d8bc1ac",
    "loader": "b6011037cc69abc2",
    "text": "text",
}


def version_of(part: str) -> str:
    """Version 1 keeps the names that 0.1.0 gave it, so that the caches it filled stay valid."""
    return _FIRST_NAMES[part] if VERSION == 1 else f"{part} {VERSION}"
