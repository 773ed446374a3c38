"""Reading a data set's photos, with all that its label files and answers say of them."""

from collections.abc import Container, Mapping
from dataclasses import replace

from tagsmith.datasets.benchmarks import corel5k, siftflow, voc
from tagsmith.labels.annotations import Annotations, Entry
from tagsmith.labels.collection import Collection, collect, survey_folder
from tagsmith.labels.formats.keywords import deleted_tags
from tagsmith.labels.image_names import ImageIndex
from tagsmith.labels.reading import read_labels
from tagsmith.labels.renames import Names
from tagsmith.labels.settling import settle, settle_deletions
from tagsmith.labels.twins import survey_with_twins
from tagsmith.photos.inventory import PhotoFacts
from tagsmith.project.naming import remember_names, tree_of
from tagsmith.project.workspace import Workspace

BENCHMARKS = {"corel5k": corel5k, "labelme": siftflow, "voc2007": voc, "voc2012": voc}


def read_collection(space: Workspace, only: Container[str] | None = None) -> Collection:
    """With `only`, no other photo is opened, which gives a quick start on a new archive."""
    root, settings = space.images, space.settings
    if benchmark := BENCHMARKS.get(space.name):
        annotations = benchmark.read(root)
        annotations.unlisted = settings.options.unlisted or "no"
        annotations.entries = [e for e in annotations.entries if only is None or e.image in only]
        surveyed = survey_folder(root, [entry.image for entry in annotations.entries])
        names, deleted = _names(space, surveyed), {}
    else:
        index = space.index()
        index.images = [path for path in index.images if only is None or path in only]
        surveyed, twins = survey_with_twins(index, space.twins)
        names = _names(space, surveyed)
        annotations, deleted = _read_every_photo(space, index, names), deleted_tags(index, surveyed)
    tree = tree_of(space, annotations)
    collection = collect(root, annotations, settings.synonyms, surveyed, tree)
    settle(collection, names, space.answers, space.corrections)
    settle_deletions(collection, deleted, settings.words)
    if only is None:
        remember_names(space, tree)
    if space.in_place and not benchmark and only is None:
        names.save()
        twins.save()
    return collection


def _names(space: Workspace, surveyed: Mapping[str, PhotoFacts]) -> Names:
    identities = {path: f.identity for path, f in surveyed.items() if not f.error}
    aliases = [(path, alias) for path, facts in surveyed.items() for alias in facts.aliases]
    return Names(space.names, identities, aliases)


def _read_every_photo(space: Workspace, index: ImageIndex, names: Names) -> Annotations:
    settings = space.settings
    index.add_former_names(names.former())
    options = settings.options
    if space.is_demo and not options.unlisted:
        options = options.model_copy(update={"unlisted": "no"})
    said = read_labels(index, space.label_paths, options, by_words=bool(settings.words))
    # Labels that a photo or its folder carries go with it by themselves.
    carried = said.format in ("keywords", "folders")
    listed = {e.image: e for e in (said.entries if carried else names.follow(said.entries))}
    entries = [listed.get(path) or Entry(path, [], listed=False) for path in sorted(index.images)]
    return replace(said, entries=entries)
