"""Plots. They use no window and none of matplotlib's global state."""

from pathlib import Path

from matplotlib.figure import Figure

from trigpoint.corpus.errors import TrigpointError
from trigpoint.experiments.tables import Table
from trigpoint.formats.files import staged
from trigpoint.scores.confidence import Judged, calibration_error, reliability

BLUE, GREY = "#1f5fa8", "#999999"


def save_plot(figure: Figure, path: Path) -> None:
    if (kind := path.suffix.lower().removeprefix(".")) not in ("png", "svg", "pdf"):
        raise TrigpointError("a plot's name must end in .png, .svg or .pdf", path)
    with staged(path) as temporary:
        figure.savefig(temporary, format=kind, dpi=130)
        temporary.replace(path)


def plot_reliability(judged: Judged) -> Figure:
    figure = Figure(figsize=(4.6, 5.2), layout="constrained")
    curve, sizes = figure.subplots(2, sharex=True, height_ratios=(4, 1))
    bins = reliability(judged)
    curve.plot([0, 1], [0, 1], color=GREY, linestyle=":")
    curve.plot([b.confidence for b in bins], [b.accuracy for b in bins], color=BLUE, marker="o")
    curve.set(
        ylabel="share of arguments that are right",
        title=f"Calibration error: {calibration_error(judged) or 0:.1f} points",
    )
    sizes.bar([b.confidence for b in bins], [b.size for b in bins], width=0.06, color=BLUE)
    sizes.set(xlabel="ArgScore", ylabel="arguments", xlim=(0, 1.02))
    return figure


def plot_cycles(table: Table) -> Figure:
    """From a table whose rows start with language and cycle, and end with F."""
    figure = Figure(figsize=(5.5, 3.8), layout="constrained")
    axes = figure.subplots()
    for language in dict.fromkeys(row[0] for row in table.rows):
        points = [(row[1], row[-1]) for row in table.rows if row[0] == language]
        axes.plot(*zip(*points, strict=True), marker="o", label=language)
    axes.set(xlabel="bootstrapping cycle", ylabel="unlabelled F")
    axes.xaxis.get_major_locator().set_params(integer=True)  # type: ignore[call-arg]
    axes.legend()
    return figure
