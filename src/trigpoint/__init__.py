"""Trigpoint: syntax for a language that has no tools, but has translations.

Each job is one function, and is imported when it is first used, so that importing the package costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from trigpoint.api.align import align as align
    from trigpoint.api.convert import convert as convert
    from trigpoint.api.demo import demo as demo
    from trigpoint.api.evaluate import evaluate as evaluate
    from trigpoint.api.parse import annotate as annotate
    from trigpoint.api.parse import train as train
    from trigpoint.api.project import Projection as Projection
    from trigpoint.api.project import project as project
    from trigpoint.corpus.arguments import Argument as Argument
    from trigpoint.corpus.arguments import marked_arguments as marked_arguments
    from trigpoint.corpus.errors import TrigpointError as TrigpointError
    from trigpoint.corpus.links import Links as Links
    from trigpoint.corpus.sentence import Sentence as Sentence
    from trigpoint.formats.inputs import Input as Input

_HOMES = {
    "align": "api.align",
    "annotate": "api.parse",
    "convert": "api.convert",
    "demo": "api.demo",
    "evaluate": "api.evaluate",
    "project": "api.project",
    "train": "api.parse",
    "marked_arguments": "corpus.arguments",
    "Argument": "corpus.arguments",
    "Input": "formats.inputs",
    "Links": "corpus.links",
    "Projection": "api.project",
    "Sentence": "corpus.sentence",
    "TrigpointError": "corpus.errors",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'trigpoint' has no attribute '{name}'")
    return getattr(import_module(f"trigpoint.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
