"""The commands that make, export and compare models."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from tagsmith.cli.options import Precision, Recall
from tagsmith.cli.tagging import Model
from tagsmith.core.progress import say


def zero_shot(
    output: Annotated[Path, Option("--output", "-o", help="A new folder for the bundle.")],
    words: Annotated[list[str] | None, Argument(help="The words to tag with.")] = None,
    file: Annotated[Path | None, Option(help="A text file with a word or phrase a line.")] = None,
) -> None:
    """Make a tagger from a bare list of words. Its accuracy is unmeasured."""
    from tagsmith.core.text import read_text
    from tagsmith.tagging.zero_shot import write_zero_shot

    listed = read_text(file).splitlines() if file else []
    bundle = write_zero_shot([*(words or []), *listed], output)
    print(f"Wrote {output}, an unmeasured tagger for {len(bundle.vocabulary)} words.")


def export(
    model: Model,
    output: Annotated[Path, Option("--output", "-o", help="The ONNX file to write.")],
    check: Annotated[
        Path | None, Option(help="Images to compare it with the bundle on; up to 20 are used.")
    ] = None,
    precision: Precision = None,
    recall: Recall = None,
) -> None:
    """Write a bundle as one ONNX file, and check that it gives the same tags."""
    from itertools import islice

    from tagsmith.photos.walking import image_files
    from tagsmith.tagging import export as onnx_export
    from tagsmith.tagging.decisions import Rule
    from tagsmith.tagging.tagger import Tagger

    images = [Path(str(path)) for path in islice(image_files(check or []), 20)]
    tagger = Tagger.load(model)
    rule = Rule.of(tagger.bundle, precision=precision, recall=recall)
    for caution in rule.cautions:
        say(f"note: {caution}")
    difference = onnx_export.export(tagger, rule, output, images)
    print(f"Wrote {output}. Its probabilities are within {difference:.1e} of the bundle's.")
