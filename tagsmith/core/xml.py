"""Parsing XML from users' files."""

from lxml import etree

from tagsmith.core.errors import TagsmithError


def parse_xml(content: bytes, name: object) -> etree._Element:
    """External entities are never loaded, and libxml2 refuses nesting beyond 256 levels."""
    try:
        return etree.fromstring(content.lstrip(), etree.XMLParser(resolve_entities="internal"))
    except etree.XMLSyntaxError as error:
        raise TagsmithError(f"{name} is not valid XML: {error.msg}") from error
