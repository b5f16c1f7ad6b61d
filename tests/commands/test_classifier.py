import json
from dataclasses import replace

import pytest
from support import SAMPLE, SOURCES, sample, write

import trigpoint
from trigpoint import Sentence, TrigpointError
from trigpoint.corpus.arguments import with_arguments
from trigpoint.formats.conllu import read_conllu, write_conllu
from trigpoint.projection.points import Points

GOLD = SAMPLE / "nl.conllu"
STUDY = f"""language = "nl"
target = '{GOLD}'
expert = "expert"
runs = 4
small = 200
encoder = "none"
[sources]
de = '{SAMPLE / "de.conllu"}'
"<b>" = '{SAMPLE / "en.conllu"}'
"""


@pytest.fixture(scope="module")
def projected(tmp_path_factory):
    folder = tmp_path_factory.mktemp("projected")
    write_conllu(folder / "tagged.conllu", [replace(Sentence.of(s.form), upos=s.upos) for s in sample("nl")])
    options = {"method": "consensus", "source_features": True, "encoder": None}
    trigpoint.project(SOURCES, f"nl={folder / 'tagged.conllu'}", folder / "raw.conllu", **options)
    return f"nl={folder / 'raw.conllu'}"


@pytest.mark.parametrize(("features", "least"), [("target", 80), ("surface", 60), ("sources", 70)])
def test_classifiers_learn_from_consensus(projected, tmp_path, features, least):
    trigpoint.train_classifier([projected], tmp_path / "model", features=features, megam=tmp_path / "points")
    trigpoint.classify(tmp_path / "model", projected, tmp_path / "a.conllu")
    assert trigpoint.evaluate(GOLD, tmp_path / "a.conllu")["F"] > least
    lines = [line.split(" ") for line in (tmp_path / "points").read_text().splitlines()]
    assert {line[0] for line in lines} == {"0", "1"} and len(set(map(len, lines))) == 1


def test_a_correction_leaves_the_queue_and_is_learned(projected, tmp_path):
    trigpoint.train_classifier([projected], tmp_path / "model")
    first = trigpoint.classify(tmp_path / "model", projected, queue=1)[0]
    odd = trigpoint.Argument(first.upos.index("VERB"), len(first) - 1)
    write_conllu(queue := tmp_path / "queue.conllu", [with_arguments(first, [odd])] * 3)
    assert trigpoint.classify(tmp_path / "model", f"nl={queue}", queue=5) == []
    trigpoint.train_classifier([projected, f"nl={queue}"], tmp_path / "model")
    again = trigpoint.classify(tmp_path / "model", projected)[int(first.sent_id) - 1]
    assert odd[:2] in [argument[:2] for argument in trigpoint.marked_arguments(again)]


def test_untagged_text_needs_a_tagger(tmp_path):
    with pytest.raises(TrigpointError, match=r"line 1: .*--tagger"):
        trigpoint.train_classifier([f"nl={SAMPLE / 'nl.txt'}"], tmp_path / "model")


def test_three_nearest_nominals():
    points = Points.of([replace(Sentence.of("abcdefg"), upos=("NOUN", "NOUN", "DET", "VERB", "PRON", "NOUN", "NOUN"))])
    assert points.word[points.nearest_nominals()].tolist() == [1, 4, 5]


def test_the_papers_tables(run, tmp_path):
    write_conllu(tmp_path / "rest.conllu", [s for row, s in enumerate(read_conllu(GOLD)) if row % 5])
    trigpoint.train([f"nl={tmp_path / 'rest.conllu'}"], tmp_path / "expert", epochs=40, encoder=None)
    assert run("experiment", write(tmp_path / "a.toml", STUDY), "-o", tmp_path / "a.html")[0] == 0
    report, page = json.loads((tmp_path / "a.json").read_text()), (tmp_path / "a.html").read_text()
    assert [len(table["rows"]) for table in report["tables"]] == [3, 4, 3, 2, 3, 3]
    single, _, consensus = report["tables"][0]["rows"]
    assert consensus[1] >= single[1] and consensus[2] <= single[2]
    assert page.count("<svg") == 5 and "<b>" not in page and "data:" in report["signature"]
    trigpoint.experiment(tmp_path / "a.toml", tmp_path / "b.html", workers=1)
    assert (tmp_path / "b.html").read_text() == page


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("runs", "rnus", "nearest valid one is 'runs'"),
        ("= 4", "= 0", "'runs' must be"),
        ("expert =", "#", "lacks the key"),
    ],
)
def test_bad_settings(tmp_path, old, new, message):
    with pytest.raises(TrigpointError, match=message):
        trigpoint.experiment(write(tmp_path / "a.toml", STUDY.replace(old, new)), tmp_path / "a.html")
