"""What tagsmith notes in a sidecar or a photo, to tell its own work from a person's."""

from dataclasses import dataclass, field
from typing import Self

from tagsmith.photos import xmp
from tagsmith.photos.spelling import KEYWORD_FIELDS, Keyword, as_keywords, parsed, spelled

CREATED, JOINED, EMBEDDED = "created", "joined", "embedded"


@dataclass
class Record:
    role: str = ""
    """Whether we `CREATED` a sidecar, `JOINED` another's, or `EMBEDDED` the tags in a photo.

    Release 0.1.0 noted only `tags`.
    """
    tags: list[Keyword] = field(default_factory=list)
    rejected: list[Keyword] = field(default_factory=list)
    copied_keywords: list[Keyword] = field(default_factory=list)
    deleted_keywords: list[Keyword] = field(default_factory=list)
    """The photo's keywords whose copies a person deleted."""
    copied_properties: dict[str, str] = field(default_factory=dict)
    """The fingerprint of each, as we wrote it."""
    started_fields: list[str] = field(default_factory=list)
    """The keyword fields that a photo, or another's sidecar, lacked."""
    repeated_keywords: list[Keyword] = field(default_factory=list)
    """People's, with which we started those fields."""

    @property
    def keywords(self) -> list[Keyword]:
        """All that we put into the fields."""
        return [*self.copied_keywords, *self.tags]

    @classmethod
    def read(cls, packet: xmp.Element) -> Self:
        def noted(name: str) -> list[str]:
            return xmp.values_of(packet, f"tagsmith:{name}")

        def keywords(name: str) -> list[Keyword]:
            return [keyword for text in noted(name) if (keyword := parsed(text, "|"))]

        def tags(name: str) -> list[Keyword]:
            return [*as_keywords(noted(name)), *keywords(f"Filed{name}")]

        return cls(
            "".join(noted("Role")),
            tags("Tags"),
            tags("Rejected"),
            keywords("CopiedKeywords"),
            keywords("DeletedKeywords"),
            dict(text.rpartition(" ")[::2] for text in noted("CopiedProperties")),
            [name for name in KEYWORD_FIELDS if name in noted("StartedFields")],
            keywords("RepeatedKeywords"),
        )

    def write(self, packet: xmp.Element) -> None:
        notes = {
            **_tag_notes("Tags", self.tags),
            **_tag_notes("Rejected", self.rejected),
            "CopiedKeywords": _paths(self.copied_keywords),
            "DeletedKeywords": _paths(self.deleted_keywords),
            "CopiedProperties": list(map(" ".join, self.copied_properties.items())),
            "StartedFields": self.started_fields,
            "RepeatedKeywords": _paths(self.repeated_keywords),
        }
        notes["Role"] = [self.role] if self.role == CREATED or any(notes.values()) else []
        for name, values in notes.items():
            xmp.set_values(packet, f"tagsmith:{name}", values)


def _paths(keywords: list[Keyword]) -> list[str]:
    return [spelled(keyword, "|") for keyword in keywords]


def _tag_notes(name: str, tags: list[Keyword]) -> dict[str, list[str]]:
    """Paths are kept apart, since earlier releases noted a word such as `a|b` as it is."""
    return {
        name: [tag[0] for tag in tags if len(tag) == 1],
        f"Filed{name}": _paths([tag for tag in tags if len(tag) > 1]),
    }
