"""The commands that read a user's labelled images."""

import json
import shlex
from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Argument, Context, Option

from tagsmith.cli.options import Exclude
from tagsmith.core.errors import TagsmithError, listing
from tagsmith.core.progress import printable, say
from tagsmith.core.words import split_words

if TYPE_CHECKING:
    from tagsmith.labels.annotations import Annotations
    from tagsmith.labels.options import LabelOptions

SHOWN = 20
IMAGES_HELP = "The folder of photos."
FOLDERS_HELP = "A folder of photos; may be repeated."
Labels = Annotated[
    list[Path] | None,
    Option(help="A label file or folder; may be repeated. By default they are sought in --images."),
]
Format = Annotated[
    str | None,
    Option(help="table, coco, xml, labelme-json, cvat, label-studio, yolo, keywords or folders."),
]
ImageColumn = Annotated[str | None, Option(help="The column that names the images.")]
LabelColumns = Annotated[
    list[str] | None,
    Option("--label-column", help="Tags or ticks, or a range FIRST..LAST; may be repeated."),
]
Separator = Annotated[str | None, Option(help="What separates tags in a cell, or space, or none.")]
MinScore = Annotated[float | None, Option(help="The score or count from which a tag applies.")]
Sheet = Annotated[str | None, Option(help="The sheet of a spreadsheet.")]
Encoding = Annotated[str | None, Option(help="For text that isn't Unicode, such as cp1252.")]
Unlisted = Annotated[
    Literal["no", "unknown"] | None,
    Option(help="What a word left off a photo means. By default it follows the format."),
]


def init(
    context: Context,
    folder: Annotated[Path, Argument(help="A new folder for the project.")],
    images: Annotated[
        list[Path] | None, Option(help=f"{FOLDERS_HELP} Without it: the demo.")
    ] = None,
    labels: Labels = None,
    exclude: Exclude = None,
    words: Annotated[
        list[str] | None,
        Option(help='Words to learn, with or without labels: "dog, sailing boat".'),
    ] = None,
    preset: Annotated[
        Literal["fast", "best", "max"],
        Option(help="fast is four times as quick as best; max has a larger backbone, for a GPU."),
    ] = "best",
    share_images: Annotated[
        bool, Option("--share-images", help="Copy the photos in, so that `dvc push` shares them.")
    ] = False,
    format: Format = None,
    image_column: ImageColumn = None,
    label_columns: LabelColumns = None,
    separator: Separator = None,
    min_score: MinScore = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
    unlisted: Unlisted = None,
) -> None:
    """Make a project in which `dvc repro` trains a tagger."""
    from tagsmith.labels.selection import Selection
    from tagsmith.project.creation import OwnImages, create_project
    from tagsmith.project.estimates import estimates

    if not images and (labels or exclude or share_images or words or unlisted):
        raise TagsmithError(
            "--labels, --exclude, --words, --unlisted and --share-images need --images"
        )
    named = [word for text in words or [] for word in split_words(text)]
    own = None
    if images:
        photos, options = Selection.of(images, exclude or ()), _options(context.params)
        own = OwnImages(photos, labels or (), options, named, preset, share_images)
    if (annotations := create_project(folder, own)) and own:
        if annotations.entries or annotations.problems:
            _describe(annotations, problems_shown=SHOWN)
        else:
            print(
                f"Images:   {annotations.unlabelled:,}, with no labels yet",
                *_left_out(annotations),
                sep="\n",
            )
        print(f"Preset:   {preset}")
        if named:
            print(printable(f"Words:    {listing(map(repr, named), SHOWN)}"))
        print("\nOn this machine's CPU:")
        with own.photos.indexed() as index:
            for line in estimates([index.folder / image for image in index.images]):
                print(f"  {line}")
    steps = [f"tagsmith review {shlex.quote(str(folder))}"] if images else []
    if not annotations or annotations.entries or named:
        steps.append(f"cd {shlex.quote(str(folder))} && dvc repro")
    print("\nNext:", "\n  or: ".join(steps))


def inspect(
    context: Context,
    images: Annotated[list[Path], Option(help=FOLDERS_HELP)],
    labels: Labels = None,
    exclude: Exclude = None,
    as_json: Annotated[bool, Option("--json", help="Print every image's labels as JSON.")] = False,
    format: Format = None,
    image_column: ImageColumn = None,
    label_columns: LabelColumns = None,
    separator: Separator = None,
    min_score: MinScore = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
    unlisted: Unlisted = None,
) -> None:
    """Show how labels are understood, before any training."""
    from tagsmith.labels.selection import Selection
    from tagsmith.project.creation import OwnImages

    photos = Selection.of(images, exclude or ())
    annotations = OwnImages(photos, labels or (), _options(context.params)).read()
    if as_json:
        labelled = {entry.image: entry.labels for entry in annotations.entries}
        problems = [asdict(problem) for problem in annotations.problems]
        denied = {entry.image: entry.denied for entry in annotations.entries if entry.denied}
        read = {"images": labelled, "problems": problems, "unlisted": annotations.unlisted}
        print(json.dumps(read | {"no": denied}, indent=1))
        for line in (*_encoding(annotations), *_left_out(annotations)):
            say(line)
    else:
        _describe(annotations)


def upgrade(
    folder: Annotated[Path, Argument(help="The project.")] = Path(),
    dry_run: Annotated[bool, Option("--dry-run", help="Only show the changes.")] = False,
) -> None:
    """Bring a project that an earlier release made up to date."""
    from tagsmith.project import upgrade as upgrading

    for news in upgrading.upgrade(folder.resolve(), dry_run):
        print(news, flush=True)


def _options(given: dict[str, Any]) -> LabelOptions:
    from tagsmith.labels.options import LabelOptions

    named = {name: given[name] for name in LabelOptions.model_fields}
    return LabelOptions(**{name: value for name, value in named.items() if value or value == 0})


def _encoding(annotations: Annotations) -> list[str]:
    if not annotations.code_pages:
        return []
    return [
        f"Encoding: {annotations.encoding}",
        "          if letters are wrong, save it as UTF-8, or say --encoding (Western: cp1252)",
    ]


def _left_out(annotations: Annotations) -> list[str]:
    return [printable(f"Left out: {annotations.left_out}")] if annotations.left_out else []


def _describe(annotations: Annotations, problems_shown: int | None = None) -> None:
    entries, problems = [e for e in annotations.entries if e.listed], annotations.problems
    unlabelled = annotations.unlabelled + len(annotations.entries) - len(entries)
    counts = Counter(label for entry in entries for label in entry.labels)
    kinds = Counter(problem.kind for problem in problems)
    lines = [
        f"Format:   {'; '.join([annotations.format, *annotations.notes])}",
        *_encoding(annotations),
        f"Images:   {len(entries):,} labelled, {sum(not e.labels for e in entries):,} of them with "
        f"no tag; {unlabelled:,} more are unlabelled",
        *_left_out(annotations),
        f"Assumed:  {annotations.assumption}",
        f"Labels:   {len(counts):,}: "
        + listing((f"{label!r} {count}" for label, count in counts.most_common()), SHOWN),
        *(f"Example:  {entry.image}: {entry.labels}" for entry in entries[:3]),
        f"Problems: {', '.join(f'{count:,} {kind}' for kind, count in kinds.items()) or 'none'}",
        *(f"  {problem.kind}: {problem}" for problem in problems[:problems_shown]),
    ]
    if problems_shown and len(problems) > problems_shown:
        lines.append("  `tagsmith inspect` lists them all")
    print(*map(printable, lines), sep="\n")
