"""The names that options can take. They stand apart so that the command line can list them without loading models."""

from typing import Any, Literal, get_args

from trigpoint.corpus.errors import TrigpointError

DEFAULT_ENCODER = "sentence-transformers/LaBSE"
NO_ENCODER = "none"
DEFAULT_CYCLES = 6

Method = Literal["learn", "vote", "consensus"]
Symmetrisation = Literal[
    "auto", "mean", "forward", "reverse", "intersect", "union", "grow-diag", "grow-diag-final", "grow-diag-final-and"
]
FeatureSet = Literal["target", "surface", "sources"]
Bootstrapping = Literal["agreement", "paper"]
Format = Literal[
    "text", "table", "keyed", "usfm", "tmx", "xces", "conllu", "conll", "xle", "alpino", "bio",
    "lean", "penn", "tiger", "mmax2", "pharaoh", "giza", "naacl",
]  # fmt: skip


def require_choice(value: str, choices: Any) -> None:
    if value not in get_args(choices):
        raise TrigpointError(f"'{value}' is not one of {', '.join(get_args(choices))}")
