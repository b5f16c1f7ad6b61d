"""Bar charts of a concordance's counts."""

from collections.abc import Mapping
from itertools import islice
from pathlib import Path

from matplotlib.figure import Figure

from trigpoint.experiments.plots import BLUE, save_plot

_BARS = 15


def plot_counts(path: Path, tables: Mapping[str, Mapping[str, int]]) -> None:
    """A panel for each table, whose counts come commonest first."""
    figure = Figure(figsize=(5.5 * len(tables), 4.5), layout="constrained")
    for axes, (title, counts) in zip(figure.subplots(1, len(tables), squeeze=False)[0], tables.items(), strict=True):
        shown = dict(islice(counts.items(), _BARS))
        axes.bar_label(axes.barh(range(len(shown)), list(shown.values()), color=BLUE), padding=2)
        axes.set_yticks(range(len(shown)), list(shown), parse_math=False)
        axes.set(title=title, xlabel="verbs", ylim=(_BARS - 0.5, -0.5), xmargin=0.12)
    save_plot(figure, path)
