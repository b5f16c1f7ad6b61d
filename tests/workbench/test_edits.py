from dataclasses import replace

import pytest
from support import tree, write, write_lines

import trigpoint
from trigpoint import Argument, TrigpointError, marked_arguments
from trigpoint.corpus.arguments import with_arguments
from trigpoint.corpus.schemes import UD
from trigpoint.formats.conllu import read_conllu, write_conllu
from trigpoint.formats.lean import read_lean, write_lean
from trigpoint.search.layers import groups_of
from trigpoint.workbench.corrections import corrected
from trigpoint.workbench.fields import Fields

SENTENCE = tree("She/PRON/2/nsubj tries/VERB/0/root singing/VERB/2/xcomp today/NOUN/2/obl")


@pytest.mark.parametrize(
    ("verb", "word", "function", "attachment"),
    [
        (2, 3, "obj", (3, "obj")),
        (1, 0, None, (2, "dep")),
        (1, 0, "?", (2, "nsubj")),
        (2, 0, "nsubj", (2, "nsubj")),  # shared with the first verb
        (2, 1, "ccomp", (0, "root")),  # would make a cycle
    ],
)
def test_the_tree_follows_the_marks_where_it_can(verb, word, function, attachment):
    marked = with_arguments(SENTENCE, UD.arguments(SENTENCE))
    new = corrected(marked, replace(UD, reads_marks=True), verb, word, function)
    assert (new.head[word], new.deprel[word]) == attachment
    assert (Argument(verb, word, function) in marked_arguments(new)) == (function not in (None, "?"))


def test_a_treebank_without_marks_gets_none():
    new = corrected(SENTENCE, UD, 2, 3, "obj")
    assert not new.has_marks and Argument(2, 3, "obj") in UD.arguments(new)
    with pytest.raises(TrigpointError, match="follow from its trees"):
        corrected(SENTENCE, UD, 3, 0, "nsubj")


def test_a_row_of_two_sentences(desk_for, edit, tmp_path):
    marked = with_arguments(SENTENCE, UD.arguments(SENTENCE))
    write_conllu(path := tmp_path / "a.conllu", [marked.with_comment("sent_id", own) for own in ("1.1", "1.2")])
    desk, fields = desk_for(f"en={path}"), {"language": "en", "function": "obj"}
    edit(desk, "argument", verb=6, word=7, **fields)
    first, second = read_conllu(path)
    assert (
        Argument(2, 3, "obj") in marked_arguments(second) and second.comment("checked") and not first.comment("checked")
    )
    with pytest.raises(TrigpointError, match="in one sentence"):
        edit(desk, "argument", verb=1, word=7, **fields)


def test_plain_text_is_never_rewritten_but_its_new_links_are_saved(desk_for, edit, projected, tmp_path):
    text, desk = (tmp_path / "nl.txt").read_bytes(), desk_for("de=de.conllu", "nl=nl.txt")
    with pytest.raises(TrigpointError, match="trigpoint convert"):
        edit(desk, "check")
    edit(desk, "link", language="de", source=0, target=5)
    lines = (tmp_path / "nl.txt.de.links").read_text().splitlines()
    assert len(lines) == 100 and "0-5:1.000" in lines[0] and (tmp_path / "nl.txt").read_bytes() == text


def test_the_queue_starts_with_the_most_doubtful_row(desk_for, tmp_path):
    rows = [with_arguments(SENTENCE, [Argument(1, 0, "nsubj", score)]) for score in (0.9, 0.3, 0.1, 0.6)]
    write_conllu(tmp_path / "a.conllu", [*rows[:2], rows[2].with_comment("checked", "yes"), rows[3]])
    entries = desk_for("en=a.conllu").listing(Fields({"order": "queue", "at": 0}))["entries"]
    assert [entry["row"] for entry in entries] == [1, 3, 0]


def test_searching_projecting_and_training_use_corrections(desk_for, edit, projected, tmp_path):
    def points():
        trigpoint.train_classifier(["nl=nl.conllu"], "classifier", megam="points.txt")
        return len((tmp_path / "points.txt").read_text().splitlines())

    before, correction = points(), {"language": "nl", "verb": 2, "word": 4, "function": "iobj"}
    edit(desk_for("nl=nl.conllu"), "argument", **correction)
    assert points() > before
    edit(desk := desk_for(*projected), "argument", **correction)
    assert [hit["word"] for hit in desk.search(Fields({"query": "function=iobj checked=yes"}))["hits"]] == ["paard"]
    links = [f"{language}=out.conllu.{language}.links" for language in ("de", "en")]
    again = trigpoint.project(projected[:2], projected[2], method="vote", links=links, encoder=None)
    assert Argument(2, 4, "iobj") in marked_arguments(again.sentences[0])


def test_a_link_displaces_the_phrase_that_had_its_index_and_labels_follow(desk_for, edit, tmp_path):
    path = write(tmp_path / "a.lean", "# labels de = 1:NP 2:PP\nen\t[1 a ] b\nde\t[1 c ] [2 d [4 e ] ]\n\n")
    write_lines(tmp_path / "a.lean.de.links", ["0-0"])
    desk, second = desk_for(path), {"language": "de", "start": 1, "end": 3, "number": 2}
    with pytest.raises(TrigpointError, match="overlaps"):
        edit(desk, "link", held="de", to=4, **second)
    edit(desk, "link", held="en", to=1, **second)
    assert path.read_text() == "# labels de = 5:NP 1:PP\nen\t[1 a ] b\nde\t[5 c ] [1 d [4 e ] ]\n\n"


def test_a_model_proposes_whole_tuples(desk_for, edit, projected, lean, tmp_path, monkeypatch):
    monkeypatch.setattr("trigpoint.treebank.bootstrap._MOST_SEED_WORDS", 6_000)
    gold = trigpoint.link_phrases(projected[:2], encoder=None)
    write_lean(tmp_path / "seed.lean", gold[:20])
    trigpoint.bootstrap_treebank("seed.lean", [], "model", cycles=0, encoder=None)
    bare = {language: trigpoint.Tree(own.words) for language, own in gold[0].trees.items()}
    write_lean(path := tmp_path / "b.lean", [trigpoint.TreeTuple(bare)])
    edit(desk_for(path, model=tmp_path / "model"), "accept", lines=["de", "en"])
    assert set(groups_of(next(read_lean(path))).values()) == set(groups_of(gold[0]).values())
    with pytest.raises(TrigpointError, match="was not trained on fr"):
        desk_for(write(lean, "fr\toui\n"), model=tmp_path / "model")
