"""Adding, describing, renaming and retiring a project's words.

All of it is done in params.yaml. Labels and answers stay as they are, so each change can be undone.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from ruamel.yaml import YAML
from ruamel.yaml.scalarstring import DoubleQuotedScalarString as Quoted

from tagsmith.core.files import atomic
from tagsmith.core.words import label_key, tidy
from tagsmith.labels.vocabulary import Spelling
from tagsmith.project.workspace import PARAMS, Workspace


@dataclass
class Wording:
    words: list[str]
    descriptions: dict[str, str]
    synonyms: dict[str, str | None]

    def add(self, word: str) -> None:
        self.restore(word)
        if label_key(word) not in map(label_key, self.words):
            self.words.append(word)

    def describe(self, word: str, description: str) -> None:
        meant = Spelling([word], self.synonyms)
        self.descriptions = {w: d for w, d in self.descriptions.items() if meant(w) != meant(word)}
        if tidy(description):
            self.descriptions[word] = tidy(description)

    def rename(self, word: str, name: str | None) -> None:
        """To another word's name merges the two, and to None retires it."""
        self.restore(word)
        self.restore(name or "")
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
