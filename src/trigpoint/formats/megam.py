"""MegaM's input for binary classification: a label and then feature names on each line."""

from collections.abc import Iterator, Sequence

from trigpoint.corpus.arrays import Ints


def format_megam(templates: Sequence[str], features: Ints, labels: Ints) -> Iterator[str]:
    """A feature is named by its template and its hashed value, so no name holds white space."""
    for label, row in zip(labels.tolist(), features, strict=True):
        yield f"{label} {' '.join(map('{}={}'.format, templates, row.tolist(), strict=True))}\n"
