"""Trigpoint: syntax for a language that has no tools, but has translations.

Each job is one function, and is imported when it is first used, so that importing the package costs nothing.
"""

import sys

lazy from trigpoint.api.align import align
lazy from trigpoint.api.align_sentences import SentenceTuple, align_sentences
lazy from trigpoint.api.classify import classify, train_classifier
lazy from trigpoint.api.convert import convert
lazy from trigpoint.api.demo import demo
lazy from trigpoint.api.draw import draw
lazy from trigpoint.api.evaluate import evaluate
lazy from trigpoint.api.experiment import experiment
lazy from trigpoint.api.join import join
lazy from trigpoint.api.parse import annotate, train
lazy from trigpoint.api.project import Projection, project
lazy from trigpoint.api.search import concordance
lazy from trigpoint.api.treebank import (
    annotate_treebank,
    bootstrap_treebank,
    extend_treebank,
    label_treebank,
    link_phrases,
    phrase_table,
)
lazy from trigpoint.api.treebank_studies import treebank_experiment
lazy from trigpoint.corpus.arguments import Argument, marked_arguments
lazy from trigpoint.corpus.brackets import Tree, TreeTuple
lazy from trigpoint.corpus.errors import TrigpointError
lazy from trigpoint.corpus.links import Links
lazy from trigpoint.corpus.sentence import Sentence
lazy from trigpoint.formats.inputs import Input
lazy from trigpoint.workbench.server import open_workbench

__all__ = [
    "Argument",
    "Input",
    "Links",
    "Projection",
    "Sentence",
    "SentenceTuple",
    "Tree",
    "TreeTuple",
    "TrigpointError",
    "align",
    "align_sentences",
    "annotate",
    "annotate_treebank",
    "bootstrap_treebank",
    "classify",
    "concordance",
    "convert",
    "demo",
    "draw",
    "evaluate",
    "experiment",
    "extend_treebank",
    "join",
    "label_treebank",
    "link_phrases",
    "marked_arguments",
    "open_workbench",
    "phrase_table",
    "project",
    "train",
    "train_classifier",
    "treebank_experiment",
]

# In a notebook, a tuple shows itself. The data classes know nothing of drawing, so IPython is told here.
if "IPython" in sys.modules and (_shell := sys.modules["IPython"].get_ipython()):
    _shell.display_formatter.formatters["image/svg+xml"].for_type_by_name(
        "trigpoint.corpus.brackets", "TreeTuple", lambda trees: draw(trees).svg
    )
