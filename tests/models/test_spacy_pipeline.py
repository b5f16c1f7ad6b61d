import os
import sys
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest
from support import assert_valid, sample

from trigpoint import TrigpointError
from trigpoint.corpus.schemes import UD
from trigpoint.corpus.sentence import Sentence
from trigpoint.formats.conllu import write_conllu
from trigpoint.models.spacy_pipeline import SpacyPipeline
from trigpoint.scores.syntax import SyntaxCounts

MODELS = {"de": "de_core_news_sm", "en": "en_core_web_sm"}


@cache
def pipeline(language):
    if "TRIGPOINT_SPACY_MODELS" not in os.environ:
        pytest.skip(f"needs spaCy's models: set TRIGPOINT_SPACY_MODELS to a folder that has {MODELS[language]}/")
    return SpacyPipeline(str(Path(os.environ["TRIGPOINT_SPACY_MODELS"], MODELS[language])), language)


def untrained(folder, language, labels=()):
    nlp = pytest.importorskip("spacy").blank(language)
    for label in labels:
        (nlp.get_pipe("parser") if nlp.pipe_names else nlp.add_pipe("parser")).add_label(label)
    nlp.initialize()
    nlp.to_disk(folder)
    return str(folder)


@pytest.mark.parametrize("language", MODELS)
def test_real_pipelines_give_valid_ud_on_our_words(tmp_path, language):
    gold = sample(language)
    bare = [replace(Sentence.of(s.form), misc=s.misc, comments=s.comments, extras=s.extras) for s in gold]
    parsed = pipeline(language).parse(bare)
    assert [(s.form, s.misc, s.comments, s.extras) for s in parsed] == [
        (s.form, s.misc, s.comments, s.extras) for s in gold
    ]
    write_conllu(tmp_path / "a.conllu", parsed)
    assert_valid(tmp_path / "a.conllu", 2)
    figures = SyntaxCounts(UD, UD).add_all(zip(gold, parsed, strict=True)).figures()
    assert figures["LAS"] > 80 and figures["F"] > 80


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "The report has been adopted by the council .", ("adopted", "report", "council")),
        ("de", "Der Bericht ist von dem Rat angenommen worden .", ("angenommen", "Bericht", "Rat")),
    ],
)
def test_the_languages_agree_on_verbs_and_arguments(language, text, expected):
    (parsed,) = pipeline(language).parse([Sentence.of(text.split())])
    found = [(parsed.form[a.predicate], parsed.form[a.word], a.function) for a in UD.arguments(parsed)]
    assert found == [(*expected[:2], "nsubj"), (*expected[::2], "obl:agent")]


def test_our_sentence_boundaries_hold():
    rows = ["", "We left . They stayed . Nobody knew why !", "", "?"]
    parsed = pipeline("en").parse([Sentence.of(row.split()) for row in rows])
    assert [(len(s), s.head.count(0)) for s in parsed] == [(0, 0), (10, 1), (0, 0), (1, 1)]


def test_ud_labels_pass_through_and_multiword_tokens_stay(tmp_path):
    labels = ["nsubj", "obl:mod", "aux:tense"]
    token = (1, ("2-3", "du", *"________"))
    sentence = replace(Sentence.of(["Parle", "de", "le", "port"]), extras=(token,))
    (parsed,) = SpacyPipeline(untrained(tmp_path, "fr", labels), "fr-CA").parse([sentence])
    assert set(parsed.deprel) <= {*labels, "root", "dep"}
    assert (parsed.head.count(0), parsed.extras) == (1, (token,))


def test_unusable_pipelines_are_explained(tmp_path):
    name = untrained(tmp_path / "blank", "de")
    for given, language, message in [
        (name, "nl", "is for de, but the text is given as nl"),
        (name, "de", "has no dependency parser"),
        ("de_no_such_model", "de", "python -m spacy download de_no_such_model"),
        (str(tmp_path / "blank" / "vocab"), "de", "cannot be loaded as a spaCy pipeline"),
    ]:
        with pytest.raises(TrigpointError, match=message):
            SpacyPipeline(given, language)


def test_missing_spacy_is_explained(monkeypatch):
    monkeypatch.setitem(sys.modules, "spacy", None)
    with pytest.raises(TrigpointError, match=r"pip install 'trigpoint\[spacy\]'"):
        SpacyPipeline("de_core_news_sm", "de")
