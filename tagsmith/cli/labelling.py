"""The commands that read a user's labelled images."""

import json
from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Argument, Context, Option

from tagsmith.core.errors import TagsmithError, listing
from tagsmith.core.progress import printable

if TYPE_CHECKING:
    from tagsmith.labels.annotations import Annotations
    from tagsmith.labels.options import LabelOptions

SHOWN = 20
IMAGES_HELP = "The folder of photos."
Labels = Annotated[
    Path | None, Option(help="A label file or folder. By default, labels are sought in --images.")
]
Format = Annotated[
    str | None, Option(help="table, coco, xml, labelme-json, cvat, yolo, keywords or folders.")
]
ImageColumn = Annotated[str | None, Option(help="The column that names the images.")]
LabelColumns = Annotated[
    list[str] | None, Option("--label-column", help="A column that holds tags; may be repeated.")
]
Separator = Annotated[str | None, Option(help="What separates tags in a cell, or space, or none.")]
Sheet = Annotated[str | None, Option(help="The sheet of a spreadsheet.")]
Encoding = Annotated[str | None, Option(help="For text that isn't Unicode or Western European.")]


def init(
    context: Context,
    folder: Annotated[Path, Argument(help="A new folder for the project.")],
    images: Annotated[Path | None, Option(help=f"{IMAGES_HELP} Without it: the demo.")] = None,
    labels: Labels = None,
    preset: Annotated[
        Literal["fast", "best"], Option(help="best is more accurate, fast is four times as quick.")
    ] = "best",
    share_images: Annotated[
        bool, Option("--share-images", help="Copy the photos in, so that `dvc push` shares them.")
    ] = False,
    format: Format = None,
    image_column: ImageColumn = None,
    label_columns: LabelColumns = None,
    separator: Separator = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
) -> None:
    """Make a project in which `dvc repro` trains a tagger."""
    from tagsmith.project.creation import OwnImages, create_project, refuse_to_overwrite
    from tagsmith.project.estimates import estimates

    refuse_to_overwrite(folder, images)
    if images is None:
        if labels or share_images:
            raise TagsmithError("--labels and --share-images need --images")
        create_project(folder, None)
    else:
        options = _options(context.params)
        annotations = _read(images, labels, options)
        _describe(annotations, problems_shown=SHOWN)
        # The format is recorded, so that a file added to the folder later can't change it.
        options = options.model_copy(update={"format": annotations.format})
        create_project(folder, OwnImages(images, labels, options, preset, share_images))
        print("\nOn this machine's CPU:")
        for line in estimates([images / entry.image for entry in annotations.entries]):
            print(f"  {line}")
    print(f"\nNext: cd {folder} && dvc repro")


def inspect(
    context: Context,
    images: Annotated[Path, Option(help=IMAGES_HELP)],
    labels: Labels = None,
    as_json: Annotated[bool, Option("--json", help="Print every image's labels as JSON.")] = False,
    format: Format = None,
    image_column: ImageColumn = None,
    label_columns: LabelColumns = None,
    separator: Separator = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
) -> None:
    """Show how labels are understood, before any training."""
    annotations = _read(images, labels, _options(context.params))
    if as_json:
        labelled = {entry.image: entry.labels for entry in annotations.entries}
        problems = [asdict(problem) for problem in annotations.problems]
        print(json.dumps({"images": labelled, "problems": problems}, indent=1))
    else:
        _describe(annotations)


def _options(given: dict[str, Any]) -> "LabelOptions":
    from tagsmith.labels.options import LabelOptions

    return LabelOptions(**{name: given[name] or None for name in LabelOptions.model_fields})


def _read(images: Path, labels: Path | None, options: "LabelOptions") -> "Annotations":
    from tagsmith.labels.collection import collect
    from tagsmith.labels.reading import read_labels

    return collect(images, read_labels(images, labels, options), synonyms={}).annotations


def _describe(annotations: "Annotations", problems_shown: int | None = None) -> None:
    entries, problems = annotations.entries, annotations.problems
    counts = Counter(label for entry in entries for label in entry.labels)
    kinds = Counter(problem.kind for problem in problems)
    lines = [
        f"Format:   {'; '.join([annotations.format, *annotations.notes])}",
        f"Images:   {len(entries):,} labelled, {sum(not e.labels for e in entries):,} of them with "
        f"no tag; {annotations.unlabelled:,} more are not listed, and are left out",
        f"Labels:   {len(counts):,}: "
        + listing((f"{label!r} {count}" for label, count in counts.most_common()), SHOWN),
        *(f"Example:  {entry.image}: {entry.labels}" for entry in entries[:3]),
        f"Problems: {', '.join(f'{count:,} {kind}' for kind, count in kinds.items()) or 'none'}",
        *(f"  {problem.kind}: {problem}" for problem in problems[:problems_shown]),
    ]
    if problems_shown and len(problems) > problems_shown:
        lines.append("  `tagsmith inspect` lists them all")
    print(*map(printable, lines), sep="\n")
