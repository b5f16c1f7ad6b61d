"""The 2006 paper's experiments on a given treebank: Figure 3 and Study A."""

from collections.abc import Sequence

import numpy as np

from trigpoint.corpus.brackets import Tree, TreeTuple
from trigpoint.experiments.tables import Table
from trigpoint.models.encoder import Encoder
from trigpoint.scores.brackets import bracket_matches, score_brackets
from trigpoint.scores.counts import percent
from trigpoint.treebank.bootstrap import Bootstrap
from trigpoint.treebank.filters import Consensus, consensus

_FIGURE_3 = ("labelled R", "labelled P", "labelled F", "average crossing", "R", "P", "F")
_FILTERS = [("number", least) for least in (1, 2, 3, 4)] + [("share", least) for least in (0.3, 0.4, 0.5, 0.6, 0.7)]
_LENGTH_BINS = 8


def run_studies(run: Bootstrap, test: Sequence[TreeTuple], cycles: int, encoder: Encoder | None) -> list[Table]:
    """Score each cycle's parsers on the `test` tuples; Study A filters what the seed's parsers make of them."""
    model = run.model
    material = model.material(test, encoder, run.workers)
    words, rows = model.words(material, np.arange(len(test))), range(len(test))
    gold = [material.trees(row) for row in rows]
    figure, study = Table("Figure 3: parsers by bootstrapping cycle", ["language", "cycle", *_FIGURE_3]), list[Table]()

    def score() -> None:
        found = [model.alone(material, row, charts) for row, charts in enumerate(model.charts(words, run.workers))]
        for place, language in enumerate(material.languages):
            figures = score_brackets([own[place] for own in gold], [own[place] for own in found])
            figure.rows.append([language, len(model.history) - 1, *map(figures.get, _FIGURE_3)])
        if not study:
            study.append(_study_a(gold, found, [consensus(material, row, found[row]) for row in rows]))

    run.run(cycles, score)
    figure.rows.sort(key=lambda row: material.languages.index(str(row[0])))
    return [figure, *study]


def _study_a(gold: list[list[Tree]], found: list[list[Tree]], agreement: list[Consensus]) -> Table:
    """Short sentences are easier and agree more, so the other tuples are weighted to the lengths of the kept ones."""
    counts = np.array([bracket_matches(*pair) for pair in zip(gold, found, strict=True)], float)
    lengths = np.array([sum(len(tree.words) for tree in trees) for trees in gold])
    bins = np.searchsorted(np.quantile(lengths, np.linspace(0, 1, _LENGTH_BINS + 1)[1:-1]), lengths)

    def f_score(weights: np.ndarray) -> float | None:
        right, expected, proposed = weights @ counts
        return percent(2 * right, expected + proposed)

    table = Table(
        "Study A: consensus filters", ["aligned phrases", "kept %", "F kept", "F all", "F others, same lengths"]
    )
    for measure, least in _FILTERS:
        kept = np.array([getattr(own, measure) >= least for own in agreement])
        in_bin, others_in_bin = (np.bincount(bins, chosen, _LENGTH_BINS) for chosen in (kept, ~kept))
        matched = ~kept * (in_bin / np.maximum(others_in_bin, 1))[bins]
        scores = map(f_score, (kept, np.ones(len(kept)), matched))
        table.rows.append([f"{measure} at least {least}", percent(int(kept.sum()), len(kept)), *scores])
    return table
