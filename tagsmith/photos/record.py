"""What tagsmith notes in a sidecar, to tell its own work from a person's."""

from dataclasses import dataclass, field
from typing import Self

from tagsmith.photos import xmp
from tagsmith.photos.spelling import Keyword, parsed, spelled

CREATED, JOINED = "created", "joined"


@dataclass
class Record:
    role: str = ""
    """Whether we `CREATED` the sidecar or `JOINED` another's. Release 0.1.0 noted only `tags`."""
    tags: list[str] = field(default_factory=list)
    rejected: list[str] = field(default_factory=list)
    copied_keywords: list[Keyword] = field(default_factory=list)
    deleted_keywords: list[Keyword] = field(default_factory=list)
    """The photo's keywords whose copies a person deleted."""
    copied_properties: dict[str, str] = field(default_factory=dict)
    """The fingerprint of each, as we wrote it."""

    @classmethod
    def read(cls, packet: xmp.Element) -> Self:
        def noted(name: str) -> list[str]:
            return xmp.values_of(packet, f"tagsmith:{name}")

        def keywords(name: str) -> list[Keyword]:
            return [keyword for text in noted(name) if (keyword := parsed(text, "|"))]

        return cls(
            "".join(noted("Role")),
            noted("Tags"),
            noted("Rejected"),
            keywords("CopiedKeywords"),
            keywords("DeletedKeywords"),
            dict(text.rpartition(" ")[::2] for text in noted("CopiedProperties")),
        )

    def write(self, packet: xmp.Element) -> None:
        notes = {
            "Tags": self.tags,
            "Rejected": self.rejected,
            "CopiedKeywords": [spelled(keyword, "|") for keyword in self.copied_keywords],
            "DeletedKeywords": [spelled(keyword, "|") for keyword in self.deleted_keywords],
            "CopiedProperties": list(map(" ".join, self.copied_properties.items())),
        }
        notes["Role"] = [self.role] if self.role == CREATED or any(notes.values()) else []
        for name, values in notes.items():
            xmp.set_values(packet, f"tagsmith:{name}", values)
