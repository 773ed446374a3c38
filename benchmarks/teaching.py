"""Each row is a `Project` with `best` and default settings, on a benchmark's training photos, whose
tagger then tags the test photos (VOC 2007's val). Figures are percentages, averaged over words and
then over three seeds; precision and recall are those of the default tags. "Codes" names the words
c0, c1 and so on, with one seed outside VOC. Rows with answers or examples teach at most 20 words
that have 30 photos or more. Five examples are tried in a project of that word alone: each word with
each seed on VOC with names, and otherwise a third of the words with each. "Covered" counts the 95%
intervals, of precision and of recall, that hold the figure on the test photos, of those that were
given, with their median width. Where nobody has said no, none are, so on VOC it is counted after 48
questions a word. An interval is for as many photos as the project has, and the other two test sets
are far smaller, so their figures stray from it more often. VOC's val was scored twice during
development."""

import tempfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from benchmarks import regimes
from benchmarks.archive import Archive
from benchmarks.common import Row
from tagsmith import Project
from tagsmith.core.metrics import by_word

DATASETS, SEEDS = ("voc2007", "corel5k", "labelme"), (0, 1, 2)
MOST_TAUGHT = 20


@dataclass(frozen=True)
class Outcome:
    figures: list[dict[str, float]]
    """For each word that the test photos have."""
    covered: list[tuple[bool, float]]
    """For each interval, whether it held, and its width."""


def measure() -> Iterator[Row]:
    for dataset in DATASETS:
        outcomes: dict[tuple[str, bool], list[Outcome]] = defaultdict(list)
        for seed in SEEDS:
            with tempfile.TemporaryDirectory() as scratch:
                archive = Archive.of(dataset, Path(scratch), seed)
                with_codes = [archive.with_codes()] * (dataset == DATASETS[0] or not seed)
                for coded, each in enumerate([archive, *with_codes]):
                    thorough = dataset == DATASETS[0] and not coded
                    for labels, outcome in trials(each, seed, thorough):
                        outcomes[labels, bool(coded)].append(outcome)
        for labels in dict.fromkeys(labels for labels, _ in outcomes):
            named, codes = outcomes[labels, False], outcomes[labels, True]
            yield {
                "data": dataset,
                "labels": labels,
                **dict(zip(("mAP", "precision", "recall", "F1"), _means(named), strict=True)),
                "covered": _coverage(named),
                "codes: mAP, F1": ", ".join(_means(codes)[::3]),
            }


def trials(archive: Archive, seed: int, thorough: bool) -> Iterator[tuple[str, Outcome]]:
    truth, keywords = archive.truth, regimes.as_keywords(archive.truth)
    for labels, Y in {
        "none": None,
        "one keyword a photo": regimes.one_keyword(truth, seed),
        "10% of cells known": regimes.some_cells(truth, seed, 0.1),
        "complete, read as `unknown`": keywords,
    }.items():
        yield labels, _outcome(archive, archive.project(Y), thorough)
    yield "complete, read as `no`", _outcome(archive, archive.project(keywords, unlisted="no"))

    common = np.flatnonzero(((truth == 1).sum(axis=0) >= 30) & (archive.new_truth == 1).any(axis=0))
    taught = archive.of_words(sorted(np.random.default_rng(0).permutation(common)[:MOST_TAUGHT]))
    taught.interview(project := taught.project(), 96)
    yield "96 answers a word", _outcome(taught, project)
    taught.answer_at_random(project := taught.project(), 3 * 96, seed)
    yield "288 random answers a word", _outcome(taught, project)
    for word in range(len(taught.words))[
        slice(None) if thorough else slice(seed, None, len(SEEDS))
    ]:
        alone = taught.of_words([word])
        project = alone.project(regimes.few_examples(alone.truth, seed, 5))
        yield "five examples of one word", _outcome(alone, project, thorough)


def _outcome(archive: Archive, project: Project, may_ask: bool = False) -> Outcome:
    tagger = project.train()
    figures = by_word(archive.new_truth, *archive.tagged(tagger, archive.new_photos))
    records = [tagger.bundle.words[word] for word in archive.words]
    covered = [
        (estimate.low <= own[name] <= estimate.high, estimate.high - estimate.low)
        for word, own in figures.items()
        for name in ("precision", "recall")
        if (estimate := getattr(records[word], name))
    ]
    if may_ask and not any(record.no for record in records):
        archive.interview(project, 48)
        covered = _outcome(archive, project).covered
    return Outcome(list(figures.values()), covered)


def _coverage(outcomes: list[Outcome]) -> str:
    if not (intervals := [interval for outcome in outcomes for interval in outcome.covered]):
        return ""
    held, widths = zip(*intervals, strict=True)
    return f"{sum(held)} of {len(held)}, {100 * np.median(widths):.0f} wide"


def _means(outcomes: list[Outcome]) -> list[str]:
    words = [word for outcome in outcomes for word in outcome.figures]
    ap, p, r = (100 * np.mean([w[name] for w in words]) for name in ("ap", "precision", "recall"))
    return [f"{value:.1f}" for value in (ap, p, r, 2 * p * r / (p + r) if p + r else 0)]
