import json
from dataclasses import replace

import pytest
from support import SAMPLE, SOURCES, assert_valid, sample, write_lines

import trigpoint
from trigpoint import Sentence, TrigpointError
from trigpoint.corpus.arguments import with_arguments
from trigpoint.corpus.provenance import checked
from trigpoint.corpus.schemes import UD
from trigpoint.formats import stored
from trigpoint.formats.conllu import write_conllu
from trigpoint.models.parser import Parser


@pytest.fixture(scope="module")
def model(tmp_path_factory, encoder):
    folder = tmp_path_factory.mktemp("trained") / "model"
    trigpoint.train(SOURCES, folder, encoder=encoder)
    return folder


def test_a_model_learns_its_treebanks(run, model, tmp_path):
    assert run("annotate", model, SOURCES[0], "-o", tmp_path / "a.conllu")[0] == 0
    assert_valid(tmp_path / "a.conllu", 2)
    figures = json.loads(
        run("evaluate", SAMPLE / "de.conllu", tmp_path / "a.conllu", "--json", "--plot", tmp_path / "a.svg")[1]
    )
    assert min(figures["F"], figures["LAS"], figures["UPOS"]) > 90
    assert "Calibration error" in (tmp_path / "a.svg").read_text()


def test_rows_keep_their_place_and_any_length_gets_one_tree(model, tmp_path):
    lines = ["The ferry leaves. We wait.", "", "the boat and " * 300, "\t Yes"]
    found = trigpoint.annotate(model, f"en={write_lines(tmp_path / 'a', lines)}", tmp_path / "a.conllu")
    assert [(s.sent_id, s.head.count(0)) for s in found] == [("1.1", 1), ("1.2", 1), ("3", 1), ("4", 1)]
    assert_valid(tmp_path / "a.conllu", 2)


def test_checked_sentences_are_not_annotated_again(model, tmp_path):
    odd = checked(replace(first := sample("en")[0], upos=("X",) * len(first)))
    write_conllu(tmp_path / "a.conllu", [odd])
    assert trigpoint.annotate(model, f"en={tmp_path / 'a.conllu'}") == [odd]


def test_arguments_alone_are_enough_to_learn_from(tmp_path):
    write_conllu(tmp_path / "a.conllu", [with_arguments(Sentence.of(s.form), UD.arguments(s)) for s in sample("en")])
    trigpoint.train([f"en={tmp_path / 'a.conllu'}"], tmp_path / "model", encoder=None)
    trigpoint.annotate(tmp_path / "model", SOURCES[1], tmp_path / "b.conllu")
    assert trigpoint.evaluate(SAMPLE / "en.conllu", tmp_path / "b.conllu")["F"] > 85


@pytest.mark.parametrize(
    ("version", "later"),
    [
        (1, {"attention_heads", "revises", "glances", "revision", "single", "narrow", "compatibility"}),
        (2, {"single", "narrow", "compatibility"}),
        (3, {"narrow"}),
    ],
)
def test_a_parser_of_an_earlier_format_opens(model, tmp_path, monkeypatch, version, later):
    description, arrays = (
        {name: value for name, value in part.items() if later.isdisjoint(name.split("."))}
        for part in Parser.load(model).described()
    )
    with monkeypatch.context() as then:
        then.setattr(stored, "FORMAT_VERSION", version)
        stored.save_model(tmp_path / "old", "parser", description, arrays)
    trigpoint.annotate(tmp_path / "old", SOURCES[0], tmp_path / "a.conllu")
    assert trigpoint.evaluate(SAMPLE / "de.conllu", tmp_path / "a.conllu")["UPOS"] > 80


@pytest.mark.parametrize(
    ("name", "damage", "message"),
    [
        ("arrays.safetensors", lambda data: data[:-100], "damaged"),
        ("arrays.safetensors", lambda data: data[:-1] + bytes([data[-1] ^ 1]), "damaged"),
        ("model.json", lambda data: data[:50], "damaged"),
        ("model.json", lambda data: b"[]", "damaged"),
        ("model.json", lambda data: data.replace(b'"format_version": 4', b'"format_version": 9'), "format 9.*upgrade"),
    ],
)
def test_damaged_and_newer_models_are_refused(model, tmp_path, name, damage, message):
    for path in model.iterdir():
        (tmp_path / path.name).write_bytes(damage(path.read_bytes()) if path.name == name else path.read_bytes())
    with pytest.raises(TrigpointError, match=message):
        trigpoint.annotate(tmp_path, SOURCES[0])
