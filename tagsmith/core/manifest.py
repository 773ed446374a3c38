"""The manifest: which photos a data set has, what is known of them, and their splits."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from tagsmith.core.files import atomic
from tagsmith.core.hashing import digest
from tagsmith.core.keyword_paths import leaf_of
from tagsmith.core.metrics import UNKNOWN
from tagsmith.core.targets import Target

SPLITS = ("train", "val", "test")
WORD_COLUMNS = ("labels", "denied", "ignored", "answered", "corrected")


@dataclass(frozen=True)
class Manifest:
    """`images` has a row per photo, labelled or not.

    | column | holds |
    | --- | --- |
    | id, path | its path below the data set's folder |
    | hash | its identity, which renaming it or rewriting its metadata leaves as it is |
    | rendition | what its vectors are cached under: the identity, and any colour profile but sRGB |
    | group | a number that copies and near-copies share |
    | split | train, val or test |
    | labels, denied, ignored | the words that are yes, no and unknown outright |
    | answered | those among them that come from answers, not from the label files |
    | corrected | those among the answered that mend a tag or a label, and answer no question |
    | rest | what the other words are: `no`, `unknown`, or `omitted` from sparing keywords |
    """

    images: pd.DataFrame
    vocabulary: list[str]
    open_words: list[str] = field(default_factory=list)
    """Words that the label files don't know, and so say nothing of by leaving them out."""
    descriptions: dict[str, str] = field(default_factory=dict)
    """What some words mean, where the word alone doesn't say."""
    word_targets: dict[str, Target] = field(default_factory=dict)
    """The precision or recall that some words should reach."""
    synonyms: dict[str, str | None] = field(default_factory=dict)
    """Those by which the labels were respelt."""
    places: dict[str, list[str]] = field(default_factory=dict)
    """The levels of the words that have a place in the user's keyword tree, from its root."""

    def __len__(self) -> int:
        return len(self.images)

    @property
    def ids(self) -> list[str]:
        return list(self.images["id"])

    @property
    def hashes(self) -> list[str]:
        return list(self.images["hash"])

    @property
    def renditions(self) -> list[str]:
        return list(self.images.get("rendition", self.images["hash"]))  # earlier files lack it

    @property
    def meanings(self) -> list[str]:
        return [self.descriptions.get(word, leaf_of(word)) for word in self.vocabulary]

    def paths(self, root: Path) -> list[Path]:
        return [root / path for path in self.images["path"]]

    @property
    def groups(self) -> np.ndarray:
        return self.images["group"].to_numpy()

    def label_counts(self) -> np.ndarray:
        """How many training and validation images have each label."""
        return np.asarray((self.only("train", "val").targets() == 1).sum(axis=0))

    def rows_in(self, *splits: str) -> np.ndarray:
        return self.images["split"].isin(splits).to_numpy()

    def only(self, *splits: str) -> Self:
        return self.where(self.rows_in(*splits))

    def where(self, rows: np.ndarray) -> Self:
        return replace(self, images=self.images[rows])

    def at(self, rows: np.ndarray) -> Self:
        return replace(self, images=self.images.iloc[rows])

    def select(self, ids: list[str]) -> Self:
        return replace(self, images=self.images.set_index("id").loc[ids].reset_index())

    def with_word(self, word: str) -> Self:
        """With a new word, of which nothing is known."""
        return replace(
            self, vocabulary=[*self.vocabulary, word], open_words=[*self.open_words, word]
        )

    @property
    def keyworded(self) -> np.ndarray:
        """The photos that were given some keywords, and may have been spared others."""
        return (self.images["rest"] == "omitted").to_numpy()

    def targets(self) -> np.ndarray:
        """Photos x words: 1 for yes, 0 for no, or `UNKNOWN`."""
        return self._targets(["no"], ~np.isin(self.vocabulary, self.open_words))

    def assumed_targets(self) -> np.ndarray:
        """`targets`, with whatever a listed photo leaves out taken as no.

        That is all that a method or a metric has to go on, where nobody has said no.
        """
        return self._targets(["no", "omitted"], np.ones(len(self.vocabulary), bool))

    def _targets(self, rest_is_no: list[str], among: np.ndarray) -> np.ndarray:
        targets = np.full((len(self), len(self.vocabulary)), UNKNOWN, np.int8)
        targets[np.ix_(self.images["rest"].isin(rest_is_no), among)] = 0
        for value, column in ((UNKNOWN, "ignored"), (0, "denied"), (1, "labels")):
            targets[self.marked(column)] = value
        return targets

    def marked(self, column: str) -> np.ndarray:
        """Photos x words: which words one of `WORD_COLUMNS` lists."""
        words = self.images[column].reset_index(drop=True).explode().dropna()
        cells = np.zeros((len(self), len(self.vocabulary)), bool)
        cells[words.index, pd.Index(self.vocabulary).get_indexer(words)] = True
        return cells

    def content_hash(self) -> str:
        rows = self.images.drop(columns=["path", "group"])
        return digest(self.vocabulary, self.open_words, rows.to_json(orient="values"))

    def save(self, path: Path) -> None:
        table = self.images.reset_index(drop=True)
        table.attrs = {"vocabulary": self.vocabulary, "open_words": self.open_words}
        table.attrs["word_targets"] = {w: dict(target) for w, target in self.word_targets.items()}
        table.attrs |= {"descriptions": self.descriptions, "places": self.places}
        table.attrs["synonyms"] = self.synonyms
        with atomic(path) as temporary:
            table.to_parquet(temporary)

    @classmethod
    def load(cls, path: Path) -> Self:
        table = pd.read_parquet(path)
        words, table.attrs = table.attrs, {}
        if "rest" not in table:  # as 0.1.0 wrote it
            added = (column for column in WORD_COLUMNS if column not in table)
            table = table.assign(rest="no", **dict.fromkeys(added, [()] * len(table)))
        words["word_targets"] = {w: Target(**t) for w, t in words.get("word_targets", {}).items()}
        return cls(table, **words)
