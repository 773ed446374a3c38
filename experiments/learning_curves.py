"""The scratch networks' learning curves, as the CM-supplement paper's figure 4 draws them."""

from pathlib import Path

import pandas as pd
from matplotlib import rc_context
from matplotlib.figure import Figure

from tagsmith.core.files import atomic
from tagsmith.evaluation.plots import STYLE

COLOURS = {"plain_cnn": "#777777", "dccnn": "#d9822b", "cm_supplement": "#3f74b5"}
PANELS = {"train_map": "a sample of the training images", "val_map": "the stopping images"}


@rc_context(STYLE)
def draw_learning_curves(curves: dict[str, pd.DataFrame], path: Path) -> None:
    """The papers' settings are drawn solid, and our recipe dashed."""
    figure = Figure((10, 4))
    for axes, (column, title) in zip(figure.subplots(1, 2), PANELS.items(), strict=True):
        for method, curve in curves.items():
            [colour] = [colour for name, colour in COLOURS.items() if method.startswith(name)]
            line = "-" if method.endswith("_paper") else "--"
            axes.plot(100 * curve[column], line, color=colour, label=method)
        axes.set(xlabel="epoch", ylabel="mAP", title=title, ylim=(0, None))
    figure.legend(*axes.get_legend_handles_labels(), loc="outside right center", frameon=False)
    with atomic(path) as temporary:
        figure.savefig(temporary, format="png", dpi=100, metadata={"Software": None})
