"""Adding, describing, renaming and retiring a project's words.

All of it is done in params.yaml. Labels and earlier answers stay as they are,
so each change can be undone.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from ruamel.yaml import YAML
from ruamel.yaml.scalarstring import DoubleQuotedScalarString as Quoted

from tagsmith.core.errors import TagsmithError
from tagsmith.core.files import atomic
from tagsmith.core.keyword_paths import leaf_of
from tagsmith.core.words import label_key, tidy
from tagsmith.labels.vocabulary import Spelling
from tagsmith.project.workspace import PARAMS, Workspace


@dataclass
class Wording:
    words: list[str]
    descriptions: dict[str, str]
    synonyms: dict[str, str | None]

    def meant(self, word: str) -> str:
        """What a word now stands for, or "" if it is retired."""
        return Spelling([], self.synonyms)(word)

    def add(self, word: str) -> None:
        """A retired word comes back. One that was renamed stays so."""
        if not self.meant(word):
            self.restore(Spelling([], {w: to for w, to in self.synonyms.items() if to})(word))
        if label_key(word) not in map(label_key, self.words):
            self.words.append(word)

    def describe(self, word: str, description: str) -> None:
        """An empty one too, which hides that of a word that was merged into it."""
        others = {w: d for w, d in self.descriptions.items() if label_key(w) != label_key(word)}
        self.descriptions = others | {word: tidy(description)}

    def rename(self, word: str, name: str | None) -> None:
        """To another word's name merges the two, and to None retires it."""
        if name and not self.meant(name):
            raise TagsmithError(f"{name!r} is retired; bring it back first, or choose another name")
        if name and label_key(self.meant(name)) == label_key(word):  # back to an earlier name
            self.restore(name)
        elif name and label_key(self.meant(leaf := leaf_of(name))) == label_key(word):
            self.restore(leaf)  # which takes the new place
            self.synonyms[leaf] = name
        self.restore(word)
        self.synonyms[word] = name

    def restore(self, word: str) -> None:
        self.synonyms = {
            w: to for w, to in self.synonyms.items() if label_key(w) != label_key(word)
        }


@contextmanager
def rewording(space: Workspace) -> Iterator[Wording]:
    """The rest of the file keeps its layout and comments."""
    settings = Workspace.open(space.root, space.name).settings
    yield (wording := Wording(settings.words, settings.descriptions, settings.synonyms))
    yaml = YAML()
    yaml.width, yaml.preserve_quotes = 120, True
    params = yaml.load(space.root / PARAMS)
    dataset = params["datasets"][space.name]
    dataset["words"] = list(map(Quoted, wording.words))
    for key, pairs in (("synonyms", wording.synonyms), ("descriptions", wording.descriptions)):
        dataset[key] = {Quoted(word): text and Quoted(text) for word, text in pairs.items()}
    with atomic((space.root / PARAMS).resolve()) as temporary:
        yaml.dump(params, temporary)
