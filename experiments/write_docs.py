"""Write docs/papers.md and docs/results.md from the files under reports/."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined
from scipy.stats import ttest_ind

from experiments.learning_curves import draw_learning_curves
from tagsmith.core.files import read_json, write_text

REPORTS = Path("reports")


@dataclass(frozen=True)
class Results:
    dataset: str

    def methods(self, *prefixes: str) -> list[str]:
        names = sorted(path.stem for path in (REPORTS / "metrics" / self.dataset).glob("*.json"))
        return [name for prefix in prefixes for name in names if name.startswith(prefix)]

    def has(self, *methods: str) -> bool:
        return set(methods) <= set(self.methods(""))

    def record(self, method: str) -> Any:
        return read_json(REPORTS / "metrics" / self.dataset / f"{method}.json")

    def test(self, method: str, metric: str) -> float:
        return float(self.record(method)["test"][metric])

    def figure(self, method: str, metric: str) -> str:
        value, ends = self.test(method, metric), self.record(method)["intervals"][metric]
        return f"{percent(value)} ({span(ends)})"

    def difference(self, method: str, over: str, metric: str = "map") -> list[float]:
        """The paired interval of `method` less `over`."""
        table = pd.read_csv(self._table("differences.csv")).set_index(["first", "second", "metric"])
        if (method, over, metric) in table.index:
            return list(table.loc[(method, over, metric)])
        return sorted(-table.loc[(over, method, metric)])

    def gain(self, method: str, over: str, metric: str = "map") -> str:
        """The difference in points, its paired interval, and whether that is more than noise."""
        gain = self.test(method, metric) - self.test(over, metric)
        return judged(gain, self.difference(method, over, metric))

    def details(self, method: str) -> Any:
        return read_json(self._table("details", f"{method}.json"))

    def settings(self, method: str, section: str) -> str:
        values = self.details(method)["settings"][section].items()
        return ", ".join(f"{name} {value}" for name, value in values if value is not None)

    def refinement(self, method: str) -> Any:
        return read_json(self._table("refinement", f"{method}.json"))

    def labels(self, method: str) -> pd.DataFrame:
        return pd.read_csv(self._table("labels", f"{method}.csv"), index_col="label")

    def epochs(self, method: str) -> pd.DataFrame:
        return pd.read_csv(REPORTS / "training" / self.dataset / f"{method}.csv", index_col="epoch")

    def early_map(self, method: str) -> float:
        return float(self.epochs(method)["val_map"].head(20).mean())

    def settles_at(self, method: str) -> int:
        """The first epoch with 95% of the best mAP on the stopping images."""
        curve = self.epochs(method)["val_map"]
        return int((curve >= 0.95 * curve.max()).idxmax())

    def study(self, name: str) -> Any:
        """One of the files that `experiments.studies` writes."""
        path = REPORTS / "papers" / self.dataset / name
        return read_json(path) if path.suffix == ".json" else pd.read_csv(path)

    def seeds(self, name: str) -> pd.DataFrame:
        """A row for each seed of a repeated network, starting with the pipeline's own run."""
        tables = sorted((REPORTS / "papers" / self.dataset / "repeats").glob("*.csv"))
        repeats = pd.concat(map(pd.read_csv, tables)).sort_values("seed")
        runs = repeats[repeats["name"] == name].to_dict("records")
        if self.has(name):
            own = {"epochs": len(self.epochs(name)), "best_epoch": self.details(name)["best_epoch"]}
            runs.insert(0, own | {"test": self.test(name, "map_11pt")})
        return pd.DataFrame(runs)

    def gain_over_seeds(self, name: str, over: str) -> str:
        return judged(*self._over_seeds(name, over))

    def widest_difference(self, name: str, over: str) -> list[float]:
        """Covers both the interval from the choice of test images and that from the seeds."""
        ends = [*self.difference(name, over), *self._over_seeds(name, over)[1]]
        return [min(ends), max(ends)]

    def _over_seeds(self, name: str, over: str) -> tuple[float, list[float]]:
        return between_seeds(self.seeds(name)["test"], self.seeds(over)["test"])

    def _table(self, *parts: str) -> Path:
        return REPORTS.joinpath("tables", self.dataset, *parts)


def percent(value: float) -> str:
    return f"{100 * value:.1f}"


def span(ends: list[float]) -> str:
    return "–".join(map(percent, ends))


def judged(gain: float, ends: list[float]) -> str:
    verdict = "better" if ends[0] > 0 else "worse" if ends[1] < 0 else "within noise"
    return f"{100 * gain:+z.1f} ({100 * ends[0]:+z.1f} to {100 * ends[1]:+z.1f}), {verdict}"


def between_seeds(ours: Sequence[float], theirs: Sequence[float]) -> tuple[float, list[float]]:
    """The difference of two networks' means on one test set, and Welch's interval for it."""
    ends = ttest_ind(ours, theirs, equal_var=False).confidence_interval()
    return fmean(ours) - fmean(theirs), [ends.low, ends.high]


def verdict(ends: list[float], claimed: float, sample: str = "test images") -> str:
    """On a claim that a figure or a gain is `claimed`, or more."""
    if ends[1] < claimed:
        return "**does not hold**"
    return "**holds**" if ends[0] > 0 else f"**not tested**: too few {sample} to tell"


def page(name: str) -> str:
    templates = Environment(
        loader=PackageLoader("experiments", "pages"),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters |= {"percent": percent, "span": span, "judged": judged, "verdict": verdict}
    templates.filters["mean"] = fmean
    datasets = {name: Results(name) for name in ("corel5k", "labelme", "voc2007")}
    return templates.get_template(name).render(datasets)


if __name__ == "__main__":
    voc = Results("voc2007")
    draw_learning_curves(
        {m: voc.epochs(m) for m in voc.methods("") if m.endswith(("_paper", "_long"))},
        REPORTS / "papers/voc2007/learning_curves.png",
    )
    for name in ("papers.md", "results.md"):
        write_text(Path("docs", name), page(name))
