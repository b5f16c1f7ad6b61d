"""The 2008 paper's Tables 1 to 5, and the active learning that it proposes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from trigpoint.corpus.arrays import Bools, Floats, Ints
from trigpoint.corpus.choices import FeatureSet
from trigpoint.execution.progress import track
from trigpoint.execution.shards import in_order
from trigpoint.experiments.tables import Cell, Table
from trigpoint.projection.classifier import fit_weights, probabilities
from trigpoint.projection.points import UNSURE, Points
from trigpoint.scores.counts import Matches
from trigpoint.scores.significance import median_p_value

CONSENSUS, EXPERT = "consensus", "expert"
_ACTIVE_ROUNDS, _ACTIVE_RUNS = 10, 10
_ACTIVE_POOL = 100_000  # points


class System(NamedTuple):
    labels: str  # a source's language, CONSENSUS or EXPERT
    features: FeatureSet
    size: int

    def __str__(self) -> str:
        return f"{self.labels}, {self.features} features, {self.size:,} points"


@dataclass
class Study:
    """Features are extracted once, and every run samples from them."""

    pool: Points
    test: Points
    pool_labels: Mapping[str, Ints]
    gold: Ints
    test_labels: Mapping[str, Ints]  # the expert's, and raw projections if the test sentences have translations
    features: Mapping[FeatureSet, tuple[Ints, Ints]]  # of the pool and of the test
    runs: int
    seed: int
    workers: int
    results: dict[System, Floats] = field(default_factory=dict)  # [runs, P R F]

    def score(self, found: Bools) -> list[float]:
        judged = self.gold != UNSURE
        matches = Matches(
            int((found & (self.gold == 1)).sum()), int((self.gold == 1).sum()), int((found & judged).sum())
        )
        return [value or 0.0 for value in matches.figures().values()]

    def result(self, system: System) -> Floats:
        """Each run learns from whole sentences, drawn at random until there are enough points."""
        labels, usable = self.pool_labels[system.labels], np.flatnonzero(self.pool_labels[system.labels] != UNSURE)

        def run(number: int) -> list[float]:
            order = np.random.default_rng([self.seed, number]).permutation(len(self.pool.sentences))
            chosen = usable[np.argsort(order[self.pool.row[usable]], kind="stable")[: system.size]]
            return self._trained_on(chosen, labels, system.features)

        if system not in self.results:
            self.results[system] = np.array(
                list(track(in_order(run, range(self.runs), self.workers), str(system), self.runs))
            )
        return self.results[system]

    def active(self, size: int) -> Floats:
        """[runs, P R F] when the expert labels, round by round, the pairs that the classifier is least sure of."""
        labels, features = self.pool_labels[EXPERT], self.features["target"][0]

        def run(number: int) -> list[float]:
            pool = np.random.default_rng([self.seed, number]).permutation(np.flatnonzero(labels != UNSURE))[
                :_ACTIVE_POOL
            ]
            known, *steps = np.linspace(0, min(size, len(pool)), _ACTIVE_ROUNDS + 1, dtype=int)[1:]
            for step in steps:
                chances = probabilities(
                    fit_weights(features[pool[:known]], labels[pool[:known]]), features[pool[known:]]
                )
                pool[known:], known = pool[known:][np.argsort(np.abs(chances - 0.5), kind="stable")], step
            return self._trained_on(pool[:known], labels, "target")

        runs = range(min(self.runs, _ACTIVE_RUNS))
        return np.array(list(track(in_order(run, runs, self.workers), "Active learning", len(runs))))

    def _trained_on(self, chosen: Ints, labels: Ints, kind: FeatureSet) -> list[float]:
        pool, test = self.features[kind]
        return self.score(probabilities(fit_weights(pool[chosen], labels[chosen]), test) > 0.5)


def paper_tables(study: Study, sources: Sequence[str], large: int, small: int) -> list[Table]:
    """Figures of classifiers are medians. `p` compares a row's F with that of the table's first classifier."""

    def fixed(name: str, found: Bools) -> list[Cell]:
        return [name, *study.score(found), None]

    def learned(systems: Sequence[System]) -> list[list[Cell]]:
        first = study.result(systems[0])[:, 2]

        def p_value(own: System) -> float | None:
            """With fewer points than a sample's size, all runs are one, and there is nothing to test."""
            other = study.result(own)[:, 2]
            return median_p_value(first, other) if own != systems[0] and np.ptp(first) + np.ptp(other) else None

        return [[str(own), *_medians(study.result(own)), p_value(own)] for own in systems]

    raw = [
        fixed(f"{name}, raw", study.test_labels[name] == 1)
        for name in (*sources, CONSENSUS)
        if name in study.test_labels
    ]
    chance: list[Cell] = ["random", study.score(np.ones(len(study.test), bool))[0], None, None, None]
    baselines = [
        fixed("3 nearest nominals", study.test.nearest_nominals()),
        fixed("full parser", study.test_labels[EXPERT] == 1),
        chance,
    ]
    consensus, few = System(CONSENSUS, "target", large), System(EXPERT, "target", small)
    active: list[list[Cell]] = [
        [f"expert, least sure pairs, {size:,} points", *_medians(study.active(size)), None]
        for size in (small // 4, small // 2)
    ]
    rows = {
        "Table 1: raw projection": raw,
        "Table 2: comparison points": baselines + learned([System(EXPERT, "target", large)]),
        "Table 3: classifiers trained on projections": learned(
            [consensus, *(System(name, "target", large) for name in sources)]
        ),
        "Table 4: much consensus against a little expert data": learned([consensus, few]),
        "Table 5: less information about the target": learned(
            [System(CONSENSUS, kind, large) for kind in study.features]
        ),
        "Active learning": learned([few]) + active,
    }
    return [Table(title, ["system", "P", "R", "F", "p"], own) for title, own in rows.items() if own]


def _medians(runs: Floats) -> list[float]:
    return [float(value) for value in np.median(runs, axis=0)]
