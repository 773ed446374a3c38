"""The command that measures models on labelled photos."""

import json
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

from typer import BadParameter, Context, Exit, Option

from tagsmith.cli import labelling
from tagsmith.cli.options import Exclude, Precision, Recall
from tagsmith.cli.tagging import SOME_SKIPPED, Device
from tagsmith.core.progress import printable, say


def evaluate(
    context: Context,
    models: Annotated[
        list[Path], Option("--model", help="A bundle. A second one is compared with the first.")
    ],
    images: Annotated[list[Path], Option(help=labelling.IMAGES_HELP)],
    labels: labelling.Labels = None,
    exclude: Exclude = None,
    precision: Precision = None,
    recall: Recall = None,
    unseen: Annotated[
        bool, Option("--unseen", help="Leave out the photos that a model trained on.")
    ] = False,
    report: Annotated[
        Path | None, Option(help="Write a page with pictures of the mistakes.", metavar="FILE.html")
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print every figure as JSON.")] = False,
    thorough: Annotated[bool, Option("--thorough", help="Take no shortcut, as for tag.")] = False,
    device: Device = "auto",
    format: labelling.Format = None,
    image_column: labelling.ImageColumn = None,
    label_columns: labelling.LabelColumns = None,
    separator: labelling.Separator = None,
    min_score: labelling.MinScore = None,
    sheet: labelling.Sheet = None,
    encoding: labelling.Encoding = None,
    unlisted: labelling.Unlisted = None,
) -> None:
    """Measure a model on labelled photos, or compare two."""
    from tagsmith.evaluation.text import lines
    from tagsmith.evaluation.trials import Trials
    from tagsmith.tagging.outputs import replacing_only_our_own
    from tagsmith.tagging.tagger import Tagger

    if len(models) > 2:
        raise BadParameter("give one model, or two to compare", param_hint="--model")
    if len(images) > 1:
        raise BadParameter("give one folder, which may hold links to others", param_hint="--images")
    names = [str(model) for model in models]
    if len(set(names)) < len(names):
        names[1] += " (again)"
    loaded = (Tagger.load(model, device=device, thorough=thorough) for model in models)
    taggers = dict(zip(names, loaded, strict=True))
    options = labelling._options(context.params)
    with replacing_only_our_own(report) if report else nullcontext() as page:
        trials = Trials.run(
            taggers,
            images[0],
            labels or [],
            options,
            exclude=exclude or (),
            unseen=unseen,
            precision=precision,
            recall=recall,
        )
        if page:
            page.write_text(trials.html(), encoding="utf-8", errors="backslashreplace")
    if as_json:
        print(json.dumps(trials.as_json(), indent=1))
    else:
        print(*map(printable, lines(trials)), sep="\n", flush=True)
    for warning in trials.warnings():
        say(f"warning: {warning}")
    say(f"Open {report}." if report else "To see the mistakes as pictures, add --report FILE.html.")
    if any(trial.skipped for trial in trials.by_model.values()):
        raise Exit(SOME_SKIPPED)
