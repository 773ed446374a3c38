"""The names that a project has given the paths of its keyword tree."""

from collections.abc import Iterator
from pathlib import Path

from tagsmith.labels.annotations import Annotations
from tagsmith.labels.answers import read_answers
from tagsmith.labels.corrections import read_corrections, tables_in
from tagsmith.labels.tree import Tree, load_names, save_names
from tagsmith.labels.vocabulary import labels_in
from tagsmith.project.workspace import Workspace


def tree_of(space: Workspace, annotations: Annotations) -> Tree:
    settings = space.settings
    declared = [*(annotations.vocabulary or []), *settings.words]
    labels = [*labels_in(annotations), *declared, *filter(None, settings.synonyms.values())]
    return Tree(labels, load_names(_file(space)), _spoken_of(space))


def remember_names(space: Workspace, tree: Tree) -> None:
    save_names(_file(space), tree.names)


def _file(space: Workspace) -> Path:
    return space.names.with_suffix(".words.jsonl")


def _spoken_of(space: Workspace) -> Iterator[str]:
    yield from (*space.settings.words, *space.settings.descriptions, *space.settings.synonyms)
    yield from (answer.word for answer in read_answers(space.answers))
    yield from (
        row.label for file in tables_in(space.corrections) for row in read_corrections(file)
    )
