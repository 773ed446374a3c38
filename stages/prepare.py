"""Read the labels, split the images, and write the manifest."""

from collections import Counter
from dataclasses import asdict

from tagsmith.core.errors import listing
from tagsmith.core.files import write_json
from tagsmith.core.manifest import SPLITS
from tagsmith.core.progress import say
from tagsmith.datasets.preparation import build_manifest, require_words
from tagsmith.project.reading import read_collection
from tagsmith.project.stage import run_stage
from tagsmith.project.workspace import Workspace


def main(space: Workspace) -> None:
    collection = read_collection(space)
    manifest = build_manifest(collection, space.settings, space.ledger)
    require_words(manifest)
    manifest.save(space.manifest)
    problems = collection.annotations.problems
    write_json(space.data("problems.json"), [asdict(problem) for problem in problems])

    sizes = ", ".join(f"{manifest.rows_in(split).sum()} {split}" for split in SPLITS)
    say(f"{space.name}: {len(manifest)} images ({sizes}), {len(manifest.vocabulary)} labels")
    for note in collection.annotations.notes:
        say(note)
    if encoding := collection.annotations.encoding:
        say(f"read as {encoding}")
    if left_out := collection.annotations.left_out:
        say(f"left out {left_out}")
    for kind, count in Counter(problem.kind for problem in problems).items():
        say(f"{count} {kind}: {listing((p for p in problems if p.kind == kind), 3)}")
    if problems:
        say(f"All are listed in {space.data('problems.json')} and in the report.")


if __name__ == "__main__":
    run_stage(main)
