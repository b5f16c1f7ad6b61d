"""Rerunning the 2006 paper's experiments."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np

from trigpoint.api.settings import File
from trigpoint.api.treebank import read_for_bootstrapping
from trigpoint.corpus.choices import DEFAULT_CYCLES, DEFAULT_ENCODER, Bootstrapping
from trigpoint.corpus.errors import TrigpointError
from trigpoint.execution.shards import worker_count
from trigpoint.experiments.lean import run_studies
from trigpoint.experiments.plots import plot_cycles, save_plot
from trigpoint.experiments.tables import Table
from trigpoint.formats.files import require_writable, write_chunks
from trigpoint.formats.inputs import Input
from trigpoint.models.encoder_files import encoder_name
from trigpoint.models.states import SYNTAX_DEPTHS, load_encoder
from trigpoint.treebank.bootstrap import LEAST_SEED, Bootstrap


def treebank_experiment(
    treebank: File,
    texts: Sequence[str | Input],
    output: File,
    *,
    seed_tuples: int = 188,
    cycles: int = DEFAULT_CYCLES,
    method: Bootstrapping = "paper",
    pretokenized: bool = False,
    encoder: str | None = DEFAULT_ENCODER,
    workers: int | None = None,
    seed: int = 0,
) -> list[Table]:
    """Rerun Figure 3 and Study A: bootstrap from `seed_tuples` of a treebank's tuples, and test on the rest.

    The tables go to `output` as JSON, and a plot of F by cycle goes beside it as PNG.
    """
    path, threads = Path(output), worker_count(workers)
    for own in (path, plot := path.with_name(f"{path.name.removesuffix('.json')}.png")):
        require_writable(own, [Path(treebank), *(Input.of(one).path for one in texts)])
    tuples, unlabelled = read_for_bootstrapping(treebank, texts, cycles, method, seed, pretokenized=pretokenized)
    if not LEAST_SEED <= seed_tuples < len(tuples):
        cause = f"has {len(tuples)} bracketed tuples, so --seed-tuples must be from {LEAST_SEED} to {len(tuples) - 1}"
        raise TrigpointError(cause, Path(treebank))
    shuffled = [tuples[row] for row in np.random.default_rng(seed).permutation(len(tuples))]
    loaded = load_encoder(encoder_name(encoder), SYNTAX_DEPTHS, threads)
    tables = run_studies(
        Bootstrap(shuffled[:seed_tuples], unlabelled, method, loaded, threads, seed),
        shuffled[seed_tuples:],
        cycles,
        loaded,
    )
    write_chunks(path, [json.dumps(list(map(asdict, tables)), indent=1), "\n"])
    save_plot(plot_cycles(tables[0]), plot)
    return tables
