"""The commands that put a model to work on a folder."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer
from typer import Argument, Option

from tagsmith.core.errors import TagsmithError
from tagsmith.core.progress import printable, progress, say

if TYPE_CHECKING:
    from tagsmith.delivery.tagger import Tagged, Tagger

SOME_SKIPPED = 3
Images = Annotated[list[Path], Argument(help="Image files, or folders of them.")]
Model = Annotated[Path, Option(help="A bundle, such as models/images/best.")]


def tag(
    paths: Images,
    model: Model,
    top: Annotated[int | None, Option(help="Give each image its K best tags.", metavar="K")] = None,
    precision: Annotated[
        float | None, Option(help="Give only tags that are right this often, such as 0.9.")
    ] = None,
    format: Annotated[
        Literal["table", "csv", "jsonl", "parquet"] | None,
        Option(help="By default, the extension of --output, or a table."),
    ] = None,
    output: Annotated[Path | None, Option("--output", "-o", help="Write to this file.")] = None,
    xmp: Annotated[bool, Option("--xmp", help="Also write the tags to XMP sidecars.")] = False,
) -> None:
    """Tag images. Run again, it does only what is new."""
    from tagsmith.delivery.writers import write_results

    results = _load(model).stream(paths, top=top, precision=precision)
    tally = _Tally(_count(paths))
    write_results(tally.of(map(_to_sidecar, results) if xmp else results), format, output)
    tally.finish("Tagged")


def search(
    folder: Annotated[Path, Argument(help="The folder of images.")],
    words: Annotated[list[str], Argument(help="Words of the model's vocabulary.")],
    model: Model,
    top: Annotated[int, Option(help="How many images to list.", min=1)] = 20,
) -> None:
    """List the images most likely to show all the words."""
    if not folder.is_dir():
        raise TagsmithError(f"{folder} is not a folder; the folder comes first, then the words")
    ranking = _load(model).search(folder, words, top=top)
    if not ranking.matches and not ranking.skipped:
        raise TagsmithError(f"there are no images in {folder}")
    for path, score in ranking.matches:
        print(f"{score:.3f}  {printable(path)}")
    for result in ranking.skipped:
        say(f"skipped {result.path}: {result.error}")
    if ranking.skipped:
        raise typer.Exit(SOME_SKIPPED)


def untag(paths: Images) -> None:
    """Remove the tags that `tag --xmp` wrote. People's keywords stay."""
    from tagsmith.data.walking import image_files
    from tagsmith.delivery.tagger import Tagged

    tally = _Tally(_count(paths))
    for _ in tally.of(_to_sidecar(Tagged(path)) for path in image_files(paths)):
        pass
    tally.finish("Cleared")


class _Tally:
    def __init__(self, total: int) -> None:
        self.total, self.done, self.skipped = total, 0, 0

    def of(self, results: Iterable["Tagged"]) -> Iterator["Tagged"]:
        for result in progress(results, "images", self.total):
            self.done += 1
            if result.error:
                self.skipped += 1
                say(f"skipped {result.path}: {result.error}")
            yield result

    def finish(self, verb: str) -> None:
        skipped = f"; skipped {self.skipped:,}" if self.skipped else ""
        say(f"{verb} {self.done - self.skipped:,} of {self.done:,} images{skipped}.")
        if self.skipped:
            raise typer.Exit(SOME_SKIPPED)


def _load(model: Path) -> "Tagger":
    from tagsmith.delivery.tagger import Tagger

    tagger = Tagger.load(model)
    if not tagger.bundle.measured:
        say("This model is unmeasured: it has seen no labelled image, so check its tags.")
    return tagger


def _count(paths: list[Path]) -> int:
    from tagsmith.data.walking import image_files

    if len(paths) == 1 and not paths[0].exists():
        raise TagsmithError(f"{paths[0]} does not exist")
    if not (count := sum(1 for _ in image_files(paths))):
        raise TagsmithError(f"there are no images in {', '.join(map(str, paths))}")
    return count


def _to_sidecar(result: "Tagged") -> "Tagged":
    from tagsmith.delivery.xmp import write_tags

    try:
        if not result.error:
            write_tags(Path(result.path), list(result.tags))
    except (TagsmithError, OSError) as error:
        return replace(result, error=f"sidecar left alone: {error}")
    return result
