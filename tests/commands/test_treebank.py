import json
from dataclasses import replace

import pytest
from support import SAMPLE, write, write_lines

import trigpoint
from trigpoint import Tree, TrigpointError
from trigpoint.formats import spool
from trigpoint.formats.lean import read_lean, write_lean
from trigpoint.treebank import bootstrap

TEXTS = [f"{code}={SAMPLE / code}.conllu" for code in ("de", "en", "nl")]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """The sample as a linked treebank, its first 60 tuples as a seed, and a model bootstrapped from them."""
    folder = tmp_path_factory.mktemp("treebank")
    write_lean(folder / "seed.lean", trigpoint.link_phrases(TEXTS, folder / "gold.lean", encoder=None)[:60])
    trigpoint.bootstrap_treebank(folder / "seed.lean", TEXTS, folder / "model", cycles=2, encoder=None)
    return folder


def test_existing_trees_are_linked(folder):
    first = next(read_lean(folder / "gold.lean"))
    assert all(tree.phrases.keys() == first.trees["de"].phrases.keys() for tree in first.trees.values())


@pytest.mark.parametrize("chosen", [TEXTS, TEXTS[:0:-1], TEXTS[:1]])
def test_annotation_of_all_some_or_one_of_the_languages(run, folder, tmp_path, chosen):
    assert run("treebank", "annotate", folder / "model", *chosen, "-o", tmp_path / "a.lean")[0] == 0
    figures = json.loads(run("evaluate", folder / "gold.lean", tmp_path / "a.lean", "--json")[1])
    assert min(figures["F"], figures["labelled F"], figures["kappa"], figures.get("link F", 100)) > 75
    assert list(next(read_lean(tmp_path / "a.lean")).trees) == [text[:2] for text in chosen]


def test_long_and_empty_rows(folder, tmp_path):
    texts = [
        f"{code}={write_lines(tmp_path / code, [line * 150, '', line[:gap]])}"
        for code, line, gap in (("de", "das Boot ", 0), ("en", "the boat ", 8))
    ]
    found = trigpoint.annotate_treebank(folder / "model", texts, tmp_path / "a.lean")
    assert [len(own.trees["de"].words) for own in found] == [300, 0, 0]
    assert list(read_lean(tmp_path / "a.lean")) == found


def test_an_interrupted_run_resumes_to_the_same_model(folder, tmp_path, monkeypatch, caplog):
    def interrupt(*_):
        raise KeyboardInterrupt

    arguments = folder / "seed.lean", TEXTS, tmp_path / "model"
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(bootstrap.Bootstrap, "_agreed_lessons", interrupt)
        trigpoint.bootstrap_treebank(*arguments, cycles=2, encoder=None)
    assert not (tmp_path / "model").exists()
    with caplog.at_level("INFO"):
        trigpoint.bootstrap_treebank(*arguments, cycles=2, encoder=None, workers=1)
    assert "Resuming after cycle 0" in caplog.text
    assert [path.name for path in tmp_path.iterdir()] == ["model"]
    assert (tmp_path / "model/model.json").read_bytes() == (folder / "model/model.json").read_bytes()


def test_the_papers_method_with_an_encoder(folder, tmp_path, encoder):
    trigpoint.bootstrap_treebank(folder / "seed.lean", TEXTS, tmp_path / "m", cycles=1, method="paper", encoder=encoder)
    trigpoint.annotate_treebank(tmp_path / "m", TEXTS, tmp_path / "a.lean")
    assert trigpoint.evaluate(folder / "gold.lean", tmp_path / "a.lean")["F"] > 70


def test_the_papers_experiments(run, folder, tmp_path):
    options = ["-o", tmp_path / "a.json", "--seed-tuples", 50, "--cycles", 1, "--encoder", "none"]
    status, stdout, _ = run("treebank", "experiment", folder / "gold.lean", *TEXTS, *options)
    figure, study = json.loads((tmp_path / "a.json").read_text())
    assert status == 0 and "Study A" in stdout and (tmp_path / "a.png").exists()
    assert [row[:2] for row in figure["rows"]] == [[code, cycle] for code in ("de", "en", "nl") for cycle in (0, 1)]
    assert all(kept > everything for name, _, kept, everything, _ in study["rows"] if "0.7" in name)


def test_a_language_is_added_by_projection(folder, tmp_path):
    two = [
        replace(own, trees={code: own.trees[code] for code in ("de", "en")}) for own in read_lean(folder / "gold.lean")
    ]
    write_lean(tmp_path / "two.lean", two)
    trigpoint.extend_treebank(tmp_path / "two.lean", f"nl={SAMPLE / 'nl.txt'}", tmp_path / "a.lean", encoder=None)
    figures = trigpoint.evaluate(folder / "gold.lean", tmp_path / "a.lean")
    assert figures["de F"] == 100 and figures["nl F"] > 80 and figures["link F"] > 80


def test_labels_and_phrase_pairs(run, tmp_path):
    lean = write(tmp_path / "a.lean", "en\t[1 [2 we ] row ]\nxx\t[1 b [2 a| ] [3 c ] ]\n\n" * 2)
    parse = write(tmp_path / "a.conllu", "1\twe\t_\tPRON\t_\t_\t2\tnsubj\t_\t_\n2\trow\t_\tVERB\t_\t_\t0\troot\t_\t_\n")
    assert trigpoint.label_treebank(lean, f"en={parse}")[0].trees["xx"].labels == {1: "S/root", 2: "NP/nsubj"}
    assert run("treebank", "phrases", lean, "en", "xx", "-o", tmp_path / "table")[0] == 0
    assert (tmp_path / "table").read_text().startswith("we ||| a&#124; ||| 1 1 ||| ||| 2 2 2\n")


def test_agreement_of_two_annotators(tmp_path):
    one = write(tmp_path / "a.lean", "en\t[1 [2 a b , ] [3 c d ] e ]\nde\t[1 [2 x ] [3 y ] z ]\n")
    other = write(tmp_path / "b.lean", "en\t[2 a b ] , c [3 d e ]\nde\t[3 x ] [2 y ] z\n")
    figures = trigpoint.evaluate(one, other)
    assert [figures[name] for name in ("F", "complete match", "en average crossing", "link F")] == [75, 50, 1, 0]
    assert figures["kappa"] == pytest.approx(100 * (75 - figures["random F"]) / (100 - figures["random F"]))
    with pytest.raises(TrigpointError, match=r"b\.lean, line 2: has 'w' as word 3, where line 2 of .* has 'z'"):
        trigpoint.evaluate(one, write(other, other.read_text().replace("z", "w")))


def test_too_small_a_seed(tmp_path):
    write_lean(tmp_path / "a.lean", [trigpoint.TreeTuple({"en": Tree.of("ab", {1: [(0, 2)]})})] * 5)
    with pytest.raises(TrigpointError, match="has 5 bracketed tuples; 20 are needed"):
        trigpoint.bootstrap_treebank(tmp_path / "a.lean", [], tmp_path / "model")


def test_a_large_corpus_is_annotated_in_shards(folder, tmp_path, monkeypatch):
    trigpoint.annotate_treebank(folder / "model", TEXTS, tmp_path / "whole.lean")
    monkeypatch.setattr(spool, "WHOLE_ROWS", 50)
    monkeypatch.setattr(spool, "SHARD_ROWS", 30)
    tuples = trigpoint.annotate_treebank(folder / "model", TEXTS, tmp_path / "shards.lean", workers=1)
    assert len(tuples) == 100 and trigpoint.evaluate(tmp_path / "whole.lean", tmp_path / "shards.lean")["F"] > 99


def test_an_empty_text_is_refused(run, folder, tmp_path):
    (tmp_path / "de.txt").touch()
    stderr = run("treebank", "annotate", folder / "model", f"de={tmp_path}/de.txt", "-o", tmp_path / "out.lean")[2]
    assert "holds no sentences" in stderr
