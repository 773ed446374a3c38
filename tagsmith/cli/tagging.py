"""The commands that put a model to work on a folder."""

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, TextIO

import typer
from typer import Argument, Option

from tagsmith.cli.options import Exclude, Precision, Recall
from tagsmith.core.errors import TagsmithError
from tagsmith.core.progress import printable, progress, say
from tagsmith.photos.s3 import is_s3

if TYPE_CHECKING:
    from tagsmith.photos.places import Place
    from tagsmith.photos.walking import Finder
    from tagsmith.tagging.tagger import Tagged, Tagger

SOME_SKIPPED = 3
Model = Annotated[Path, Option(help="A bundle, such as models/images/best.")]
Device = Annotated[
    Literal["auto", "cpu", "cuda"], Option(help="auto takes a CUDA card for many new images.")
]
Cluster = Annotated[
    str | None, Option(help="A Ray cluster to do the work: auto, or HOST:PORT.", metavar="ADDRESS")
]


def tag(
    paths: Annotated[list[str], Argument(help="Image files or folders, here or at s3://.")],
    model: Model,
    exclude: Exclude = None,
    top: Annotated[int | None, Option(help="Give each image its K best tags.", metavar="K")] = None,
    precision: Precision = None,
    recall: Recall = None,
    format: Annotated[
        Literal["table", "csv", "jsonl", "parquet"] | None,
        Option(help="By default, the extension of --output, or a table."),
    ] = None,
    output: Annotated[Path | None, Option("--output", "-o", help="Write to this file.")] = None,
    xmp: Annotated[bool, Option("--xmp", help="Also write the tags to XMP sidecars.")] = False,
    embed: Annotated[
        bool,
        Option("--embed", help="Also write the tags into the photos, for Lightroom and Bridge."),
    ] = False,
    dry_run: Annotated[
        bool, Option("--dry-run", help="Show the tags, and write no file or sidecar.")
    ] = False,
    thorough: Annotated[
        bool, Option("--thorough", help="Give every image to the whole model, with no shortcut.")
    ] = False,
    device: Device = "auto",
    cluster: Cluster = None,
) -> None:
    """Tag images. Run again, it does only what is new."""
    from tagsmith.tagging.tag_writer import TagWriter
    from tagsmith.tagging.writers import write_results

    if (xmp or embed) and any(map(is_s3, paths)):
        raise TagsmithError(f"--{'xmp' if xmp else 'embed'} can't write to S3; use --output")
    tagger = _load(model, cluster=cluster, device=device, thorough=thorough)
    files, finder = _files([_place(path) for path in paths], exclude)
    for caution in tagger.cautions(top=top, precision=precision, recall=recall):
        say(f"note: {caution}")
    results = tagger.stream(files, top=top, precision=precision, recall=recall)
    writer = TagWriter(tagger.bundle.places, finder.twins, xmp=xmp, embed=embed)
    if (xmp or embed) and not dry_run:
        results = map(writer, results)
    if output and output.exists() and not dry_run:
        results = _with_none_missing(results, output)
    tally = _Tally(len(files))
    with _stdout_to_ourselves() as stdout:
        if dry_run:
            write_results(tally.of(results), None if format == "parquet" else format, None, stdout)
        else:
            write_results(tally.of(results), format, output, stdout)
    if writer.beside:
        say(f"Sidecars took the tags of {writer.beside:,} images that are not JPEG, PNG or TIFF.")
    _say_what_else(finder)
    tally.finish("Wrote nothing, but would have tagged" if dry_run else "Tagged")


def search(
    folder: Annotated[str, Argument(help="The folder of images, here or at s3://.")],
    model: Model,
    words: Annotated[
        list[str] | None, Argument(help="The model's words, or any descriptions.")
    ] = None,
    like: Annotated[
        list[Path] | None, Option(help="A photo to be like.", metavar="PHOTO", dir_okay=False)
    ] = None,
    exclude: Exclude = None,
    top: Annotated[int, Option(help="How many images to list.", min=1)] = 20,
    device: Device = "auto",
    cluster: Cluster = None,
) -> None:
    """List the images most likely to show all the words, and to be like a photo."""
    if not is_s3(folder) and not Path(folder).is_dir():
        raise TagsmithError(f"{folder} is not a folder; the folder comes first, then the words")
    with _stdout_to_ourselves():
        tagger = _load(model, cluster=cluster, device=device)
        files, finder = _files([_place(folder)], exclude)
        ranking = tagger.search(files, words or [], like=like or [], top=top)
    for path, score in ranking.matches:
        print(f"{score:.3f}  {printable(path)}")
    for result in ranking.skipped:
        say(f"skipped {result.path}: {result.error}")
    _say_what_else(finder)
    if ranking.skipped:
        raise typer.Exit(SOME_SKIPPED)


def untag(
    paths: Annotated[list[Path], Argument(help="Image files or folders.")], exclude: Exclude = None
) -> None:
    """Remove the tags that `tag --xmp` or `tag --embed` wrote. People's keywords stay."""
    from tagsmith.tagging.tag_writer import TagWriter
    from tagsmith.tagging.tagger import Tagged

    files, finder = _files(paths, exclude)
    clear, tally = TagWriter({}, finder.twins, xmp=True, embed=True), _Tally(len(files))
    for _ in tally.of(clear(Tagged(str(path))) for path in files):
        pass
    tally.finish("Cleared")


class _Tally:
    def __init__(self, total: int) -> None:
        self.total, self.done, self.skipped = total, 0, 0

    def of(self, results: Iterable[Tagged]) -> Iterator[Tagged]:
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


@contextmanager
def _stdout_to_ourselves() -> Iterator[TextIO]:
    """Ray prints its news, such as a worker's death, where it would land among the results."""
    stdout = sys.stdout
    with redirect_stdout(sys.stderr):
        yield stdout


def _load(model: Path, **options: Any) -> Tagger:
    from tagsmith.tagging.tagger import Tagger

    tagger = Tagger.load(model, **options)
    if not tagger.bundle.measured:
        say("This model is unmeasured: it has seen no labelled image, so check its tags.")
    for word, reason in tagger.withheld.items():
        say(f"{word!r} is withheld: {reason}")
    return tagger


def _place(typed: str) -> Path | str:
    return typed if is_s3(typed) else Path(typed)  # a Path would fold the address's two slashes


def _files(paths: Sequence[Path | str], exclude: list[str] | None) -> tuple[list[Place], Finder]:
    """Listed once, at the start, so that a file which then vanishes is missed."""
    from tagsmith.photos.walking import Finder

    if len(paths) == 1 and isinstance(paths[0], Path) and not paths[0].exists():
        raise TagsmithError(f"{paths[0]} does not exist")
    finder = Finder(exclude or ())
    if not (files := list(finder.photos(paths))):
        only = f", only {left_out}" if (left_out := str(finder.left_out)) else ""
        raise TagsmithError(f"there are no images in {', '.join(map(str, paths))}{only}")
    return files, finder


def _say_what_else(finder: Finder) -> None:
    if twins := sum(map(len, finder.twins.values())):
        say(f"RAW files counted as one photo with a twin of their name: {twins:,}.")
    if left_out := str(finder.left_out):
        say(f"Left out {left_out}.")


def _with_none_missing(results: Iterable[Tagged], output: Path) -> Iterator[Tagged]:
    """An earlier output may be all that is left of the tags of photos that are away."""
    for result in results:
        if result.error and not is_s3(result.path) and not os.path.lexists(result.path):
            raise TagsmithError(
                f"{result.path} is gone, so {output} was left as it was; "
                "bring it back and run this again, or choose another output"
            )
        yield result
