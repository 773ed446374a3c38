"""`tagsmith evaluate`'s figures, for a terminal."""

from collections.abc import Iterator, Sequence

from tagsmith.evaluation.paired import Comparison, Difference
from tagsmith.evaluation.terms import MEANINGS, NAMES
from tagsmith.evaluation.trials import Trials
from tagsmith.tagging.measurement import Measurement


def lines(trials: Trials) -> Iterator[str]:
    for name, trial in trials.by_model.items():
        yield f"{name} on {len(trial.measured.ids):,} photos, in percent, with 95% intervals"
        yield from _of_model(trial.measured)
    if trials.comparison:
        first, second = trials.by_model
        yield f"{second} against {first}, on the words that both have"
        yield from _of_comparison(trials.comparison)


def _of_model(model: Measurement) -> Iterator[str]:
    summary, intervals, verdicts = model.summary(), model.intervals(), model.target_verdicts()
    yield from _table(
        [
            [NAMES[name], _ranged(summary[name], intervals[name]), MEANINGS[NAMES[name]]]
            for name in NAMES
        ]
    )
    rows = [["word, worst first", "found", "wrong", "precision", "recall", "AP", ""]]
    for word, own in model.words.items():
        precision, recall, ap = (
            _ranged(own[name], own["intervals"][name]) for name in ("precision", "recall", "ap")
        )
        counts = f"{own['right']} of {own['photos']}", str(own["given"] - own["right"])
        precision = precision if own["given"] else "never given"
        rows.append([word, *counts, precision, recall, ap, verdicts.get(word, "")])
    yield from _table(rows)


def _of_comparison(comparison: Comparison) -> Iterator[str]:
    def row(name: str, d: Difference) -> list[str]:
        return [name, f"{100 * d.first:.1f}", f"{100 * d.second:.1f}", str(d), d.verdict]

    headings = ["first", "second", "difference", ""]
    yield from _table([["", *headings], *(row(NAMES[n], d) for n, d in comparison.figures.items())])
    yield from _table([["AP of", *headings], *(row(w, d) for w, d in comparison.words.items())])


def _ranged(value: float, interval: Sequence[float]) -> str:
    return f"{100 * value:5.1f} ({100 * interval[0]:.1f}-{100 * interval[1]:.1f})"


def _table(rows: list[list[str]]) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield f"  {'  '.join(map(str.ljust, row, widths, strict=True))}".rstrip()
    yield ""
