"""The `classifier` commands. Each is one call of the Python API."""

from pathlib import Path
from typing import Annotated

from cyclopts import App, Parameter

import trigpoint
from trigpoint.cli import options as o
from trigpoint.corpus.choices import FeatureSet

app = App(name="classifier", help="The 2008 paper's maximum-entropy argument classifier, and active learning.")

Tagger = Annotated[Path | None, Parameter(help="A model from `train` or `project`, for sentences without tags.")]


@app.command
def train(
    *files: str,
    output: o.Output,
    features: FeatureSet = "target",
    tagger: Tagger = None,
    megam: Path | None = None,
    formats: o.Formats = (),
    workers: o.Workers = None,
    seed: o.Seed = 0,
) -> None:
    """Train on projected or expert arguments.

    Args:
        files: CoNLL-U in one language, each as LANG=FILE.
        features: `target` uses tags and lemmas, `surface` only forms, `sources` forms and projected features.
        megam: Also write the data points to this file, in MegaM's format.
    """
    trigpoint.train_classifier(
        o.inputs(files, formats), output, features=features, tagger=tagger, megam=megam, workers=workers, seed=seed
    )


@app.command
def annotate(
    model: Path,
    text: str,
    /,
    *,
    output: o.Output,
    tagger: Tagger = None,
    queue: int | None = None,
    pretokenized: o.Pretokenized = False,
    formats: o.Formats = (),
    workers: o.Workers = None,
) -> None:
    """Mark arguments with a saved classifier.

    Args:
        model: A folder from `classifier train`.
        text: The text, as LANG=FILE.
        queue: Write only this many sentences: those most worth an expert's time.
    """
    file = o.inputs([text], formats)[0]
    trigpoint.classify(model, file, output, tagger=tagger, queue=queue, pretokenized=pretokenized, workers=workers)
