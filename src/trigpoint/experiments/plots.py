"""Plots. They use no window and none of matplotlib's global state."""

from collections.abc import Mapping
from io import StringIO
from pathlib import Path

from matplotlib import rc_context
from matplotlib.figure import Figure

from trigpoint.corpus.arrays import Floats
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


def plot_boxes(runs: Mapping[str, Floats]) -> Figure:
    """For each system, [runs, P R F]. As in the paper, every scale is from 0 to 100."""
    figure = Figure(figsize=(10, 0.7 + 0.4 * len(runs)), layout="constrained")
    for column, axes in enumerate(figure.subplots(1, 3, sharey=True)):
        axes.boxplot(
            [own[:, column] for own in runs.values()], orientation="horizontal", widths=0.6, medianprops={"color": BLUE}
        )
        axes.set(xlim=(0, 100), ylim=(len(runs) + 0.5, 0.5), title="PRF"[column])
        axes.set_yticks(range(1, len(runs) + 1), list(runs), parse_math=False)
    return figure


def as_svg(figure: Figure) -> str:
    """To stand inside HTML. The same figure always gives the same text."""
    with rc_context({"svg.hashsalt": "", "svg.fonttype": "none"}):
        figure.savefig(text := StringIO(), format="svg", metadata=dict.fromkeys(("Date", "Creator", "Type", "Format")))
    return text.getvalue()[text.getvalue().index("<svg") :]
