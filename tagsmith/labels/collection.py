"""A data set's readable photos, each with what is known of it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from tagsmith.core.errors import TagsmithError, listing
from tagsmith.core.hashing import digest
from tagsmith.labels.annotations import Annotations, Problem
from tagsmith.labels.tree import Tree
from tagsmith.labels.vocabulary import Spelling, unify
from tagsmith.photos.inventory import PhotoFacts, survey


@dataclass(frozen=True)
class Collection:
    annotations: Annotations
    facts: list[PhotoFacts]
    """One for each entry."""
    spelling: Spelling

    def content_hash(self) -> str:
        """Changes with any picture, label or problem, and with nothing else in the folder."""
        said = self.annotations
        entries = [
            [value for key, value in vars(e).items() if key != "place"] for e in said.entries
        ]
        problems = [(problem.kind, problem.path) for problem in said.problems]
        renditions = [facts.rendition for facts in self.facts]
        return digest(entries, renditions, problems, said.unlisted, *self.spelling.tree.paths)


def collect(
    root: Path,
    annotations: Annotations,
    synonyms: Mapping[str, str | None],
    surveyed: Mapping[str, PhotoFacts] | None = None,
    tree: Tree | None = None,
) -> Collection:
    """Give each word one spelling, and set aside the photos that can't be read."""
    spelling = unify(annotations, synonyms, tree)
    surveyed = surveyed or survey_folder(root, [entry.image for entry in annotations.entries])
    pairs = [(entry, surveyed[entry.image]) for entry in annotations.entries]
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
    return Collection(readable, [facts for _, facts in pairs if not facts.error], spelling)


def survey_folder(root: Path, images: list[str], *, quick: bool = False) -> dict[str, PhotoFacts]:
    surveyed = survey((f"{root}/{image}" for image in images), quick=quick)
    return {
        image: facts if _is_text(image) else PhotoFacts(error="its name isn't UTF-8")
        for image, facts in zip(images, surveyed, strict=True)
    }


def _is_text(name: str) -> bool:
    return name.encode(errors="replace").decode() == name
