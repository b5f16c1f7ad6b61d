"""Trigpoint: syntax for a language that has no tools, but has translations.

Each job is one function, and is imported when it is first used, so that importing the package costs nothing.
"""

import sys
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from trigpoint.api.align import align as align
    from trigpoint.api.align_sentences import SentenceTuple as SentenceTuple
    from trigpoint.api.align_sentences import align_sentences as align_sentences
    from trigpoint.api.classify import classify as classify
    from trigpoint.api.classify import train_classifier as train_classifier
    from trigpoint.api.convert import convert as convert
    from trigpoint.api.demo import demo as demo
    from trigpoint.api.draw import draw as draw
    from trigpoint.api.evaluate import evaluate as evaluate
    from trigpoint.api.experiment import experiment as experiment
    from trigpoint.api.join import join as join
    from trigpoint.api.parse import annotate as annotate
    from trigpoint.api.parse import train as train
    from trigpoint.api.project import Projection as Projection
    from trigpoint.api.project import project as project
    from trigpoint.api.search import concordance as concordance
    from trigpoint.api.treebank import annotate_treebank as annotate_treebank
    from trigpoint.api.treebank import bootstrap_treebank as bootstrap_treebank
    from trigpoint.api.treebank import extend_treebank as extend_treebank
    from trigpoint.api.treebank import label_treebank as label_treebank
    from trigpoint.api.treebank import link_phrases as link_phrases
    from trigpoint.api.treebank import phrase_table as phrase_table
    from trigpoint.api.treebank_studies import treebank_experiment as treebank_experiment
    from trigpoint.corpus.arguments import Argument as Argument
    from trigpoint.corpus.arguments import marked_arguments as marked_arguments
    from trigpoint.corpus.brackets import Tree as Tree
    from trigpoint.corpus.brackets import TreeTuple as TreeTuple
    from trigpoint.corpus.errors import TrigpointError as TrigpointError
    from trigpoint.corpus.links import Links as Links
    from trigpoint.corpus.sentence import Sentence as Sentence
    from trigpoint.formats.inputs import Input as Input
    from trigpoint.workbench.server import open_workbench as open_workbench

_HOMES = {
    "Argument": "corpus.arguments",
    "Input": "formats.inputs",
    "Links": "corpus.links",
    "Projection": "api.project",
    "Sentence": "corpus.sentence",
    "SentenceTuple": "api.align_sentences",
    "Tree": "corpus.brackets",
    "TreeTuple": "corpus.brackets",
    "TrigpointError": "corpus.errors",
    "align": "api.align",
    "align_sentences": "api.align_sentences",
    "annotate": "api.parse",
    "annotate_treebank": "api.treebank",
    "bootstrap_treebank": "api.treebank",
    "classify": "api.classify",
    "concordance": "api.search",
    "convert": "api.convert",
    "demo": "api.demo",
    "draw": "api.draw",
    "evaluate": "api.evaluate",
    "experiment": "api.experiment",
    "extend_treebank": "api.treebank",
    "join": "api.join",
    "label_treebank": "api.treebank",
    "link_phrases": "api.treebank",
    "marked_arguments": "corpus.arguments",
    "open_workbench": "workbench.server",
    "phrase_table": "api.treebank",
    "project": "api.project",
    "train": "api.parse",
    "train_classifier": "api.classify",
    "treebank_experiment": "api.treebank_studies",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'trigpoint' has no attribute '{name}'")
    return getattr(import_module(f"trigpoint.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__


# In a notebook, a tuple shows itself. The data classes know nothing of drawing, so IPython is told here.
if "IPython" in sys.modules and (_shell := sys.modules["IPython"].get_ipython()):
    _shell.display_formatter.formatters["image/svg+xml"].for_type_by_name(
        "trigpoint.corpus.brackets", "TreeTuple", lambda trees: __getattr__("draw")(trees).svg
    )
