"""One HTML page, with nothing to load, for an experiment's tables and box plots."""

from collections.abc import Iterator, Mapping, Sequence
from html import escape

from trigpoint.corpus.arrays import Floats
from trigpoint.experiments.plots import as_svg, plot_boxes
from trigpoint.experiments.tables import Table, shown

_STYLE = """body{font:16px system-ui;max-width:60em;margin:2em auto;padding:0 1em}table{border-collapse:collapse}
td,th{padding:.25em .8em;text-align:right;border-bottom:1px solid #ddd}td:first-child,th:first-child{text-align:left}
svg{max-width:100%;height:auto}"""


def format_report(signature: str, tables: Sequence[Table], runs: Mapping[str, Floats]) -> Iterator[str]:
    """`runs` has [runs, P R F] for the rows that have a distribution."""
    yield '<!doctype html><html lang="en"><meta charset="utf-8"><title>Trigpoint experiment</title>\n'
    yield f"<style>{_STYLE}</style>\n"
    yield f"<h1>Argument identification by projection</h1><p><code>{escape(signature)}</code></p>\n"
    yield "<p>Classifiers' figures are medians. <i>p</i> compares a row's F with the first classifier's.</p>\n"
    for table in tables:
        yield f"<h2>{escape(table.title)}</h2>\n"
        yield f"<table><tr>{''.join(f'<th>{escape(name)}</th>' for name in table.columns)}</tr>\n"
        for row in table.rows:
            yield f"<tr>{''.join(f'<td>{escape(shown(cell))}</td>' for cell in row)}</tr>\n"
        yield "</table>\n"
        if own := {name: runs[name] for row in table.rows if (name := str(row[0])) in runs}:
            yield as_svg(plot_boxes(own))
    yield "</html>\n"
