"""The plots that are written as PNG files."""

import warnings
from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib import rc_context
from matplotlib.figure import Figure

from tagsmith.core.files import atomic

STYLE: Any = {
    "text.parse_math": False,  # a label may hold dollar signs
    "axes.spines.top": False,
    "axes.spines.right": False,
    "figure.constrained_layout.use": True,
}
STRONGEST = 20


@rc_context(STYLE)
def draw_precision_recall(curves: dict[str, pd.DataFrame], title: str, path: Path) -> None:
    figure = Figure((8, 4.5))
    axes = figure.subplots()
    for number, (method, curve) in enumerate(curves.items()):
        axes.plot(curve["recall"], curve["precision"], "-" if number < 10 else "--", label=method)
    axes.set(xlabel="recall", ylabel="precision, mean over labels", title=title, ylim=(0, 1.02))
    figure.legend(loc="outside right center", frameon=False)
    _save(figure, path)


@rc_context(STYLE)
def draw_rules(rules: pd.DataFrame, path: Path) -> None:
    rules = strongest(rules)[::-1]
    figure = Figure((8, 1.2 + 0.25 * len(rules)))
    axes = figure.subplots()
    names = [f"{a[:30]} → {b[:30]}" for a, b in rules[["antecedent", "consequent"]].to_numpy()]
    bars = axes.barh(range(len(rules)), rules["confidence"], color="#3f74b5")
    axes.bar_label(bars, [f"lift {lift:.1f}" for lift in rules["lift"]], padding=3, fontsize=8)
    axes.set_yticks(range(len(rules)), names)
    title = "The strongest rules" if len(rules) else "No labels occur together often enough"
    axes.set(xlabel="confidence", title=title, xlim=(0, 1.12))
    _save(figure, path)


def strongest(rules: pd.DataFrame) -> pd.DataFrame:
    """Confident rules that rest on many images, and say more than that a label is common."""
    strength = rules["confidence"] * (1 - 1 / rules["lift"]) * rules["support"] ** 0.25
    chosen = strength[strength > 0].astype(float).nlargest(STRONGEST).index
    return rules.loc[chosen].sort_values("confidence", ascending=False, kind="stable")


def _save(figure: Figure, path: Path) -> None:
    with atomic(path) as temporary, warnings.catch_warnings(action="ignore"):  # missing glyphs
        figure.savefig(temporary, format="png", dpi=100, metadata={"Software": None})
