"""From a data set's folder to its readable images and their labels, in one spelling each."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from tagsmith.core.errors import TagsmithError, listing
from tagsmith.core.files import digest
from tagsmith.labels.annotations import Annotations, Entry, Problem
from tagsmith.labels.corrections import apply_corrections, read_corrections
from tagsmith.labels.vocabulary import unify
from tagsmith.photos.inventory import ImageFacts, survey


@dataclass(frozen=True)
class Collection:
    annotations: Annotations
    facts: list[ImageFacts]
    """One for each entry."""

    def content_hash(self) -> str:
        """Changes with any image, label or problem, and with nothing else in the folder."""
        entries = [(e.image, e.labels, e.ignored, e.split) for e in self.annotations.entries]
        problems = [(problem.kind, problem.path) for problem in self.annotations.problems]
        return digest(entries, [facts.hash for facts in self.facts], problems)


def collect(
    root: Path,
    annotations: Annotations,
    synonyms: Mapping[str, str | None],
    corrections: Sequence[Path] = (),
) -> Collection:
    annotations.entries = unify(annotations.entries, synonyms)

    def meant(label: str) -> list[str]:
        return unify([Entry("", [label])], synonyms)[0].labels

    if declared := annotations.vocabulary:
        annotations.vocabulary = list(dict.fromkeys(new for old in declared for new in meant(old)))
    for path in corrections:
        rows = read_corrections(path)
        apply_corrections(annotations, [replace(c, label=w) for c in rows for w in meant(c.label)])

    surveyed = survey([root / entry.image for entry in annotations.entries])
    pairs = [
        (entry, facts if _is_text(entry.image) else ImageFacts(error="its name isn't UTF-8"))
        for entry, facts in zip(annotations.entries, surveyed, strict=True)
    ]
    unreadable = [Problem("unreadable", e.image, facts.error) for e, facts in pairs if facts.error]
    if 2 * len(unreadable) > len(pairs):
        raise TagsmithError(
            f"{len(unreadable)} of {len(pairs)} images in {root} can't be read: "
            f"{listing(unreadable, 3)}"
        )
    readable = replace(
        annotations,
        entries=[entry for entry, facts in pairs if not facts.error],
        problems=annotations.problems + unreadable,
    )
    return Collection(readable, [facts for _, facts in pairs if not facts.error])


def _is_text(name: str) -> bool:
    return name.encode(errors="replace").decode() == name
