import codecs
from dataclasses import replace

import pytest
from support import SAMPLE, SOURCES, TARGET, assert_valid, sample, tree, write, write_lines

import trigpoint
from trigpoint import Sentence, marked_arguments
from trigpoint.corpus.arguments import with_arguments
from trigpoint.corpus.schemes import UD
from trigpoint.formats.conllu import read_conllu, write_conllu

GOLD = SAMPLE / "nl.conllu"
LINES = (SAMPLE / "nl.txt").read_text(encoding="utf-8").splitlines()


@pytest.fixture(scope="module")
def learned(tmp_path_factory):
    folder = tmp_path_factory.mktemp("learned")
    trigpoint.project(SOURCES, TARGET, folder / "nl.conllu", encoder=None, save_model=folder / "model")
    return folder


@pytest.mark.parametrize(("method", "precision", "f"), [("consensus", 90, 50), ("vote", 75, 75)])
def test_raw_projection(run, tmp_path, method, precision, f):
    out = tmp_path / "nl.conllu"
    options = ["--method", method, "--encoder", "none"]
    status, stdout, stderr = run("project", "-s", SOURCES[0], "-s", SOURCES[1], "-t", TARGET, "-o", out, *options)
    assert (status, stdout) == (0, "") and "Coverage" in stderr and "Weakest rows" in stderr
    assert_valid(out, 1)
    figures = trigpoint.evaluate(GOLD, out)
    assert figures["P"] > precision and figures["F"] > f
    assert trigpoint.evaluate(GOLD, out, against=GOLD)["p"] < 0.05 < trigpoint.evaluate(GOLD, out, against=out)["p"]


def test_learning_gives_valid_trees(learned):
    assert_valid(learned / "nl.conllu", 2)
    figures = trigpoint.evaluate(GOLD, learned / "nl.conllu")
    assert min(figures["F"], figures["UAS"], figures["UPOS"], figures["features F"]) > 80


def test_the_saved_model_needs_no_translation(learned, tmp_path):
    trigpoint.annotate(learned / "model", TARGET, tmp_path / "a.conllu")
    assert_valid(tmp_path / "a.conllu", 2)
    assert trigpoint.evaluate(GOLD, tmp_path / "a.conllu")["F"] > 75


def test_earlier_output_is_projected_afresh_whatever_the_workers(learned, tmp_path):
    trigpoint.project(SOURCES, f"nl={learned / 'nl.conllu'}", tmp_path / "a.conllu", encoder=None, workers=1)
    assert (tmp_path / "a.conllu").read_bytes() == (learned / "nl.conllu").read_bytes()


def test_corrections_and_partial_annotation_are_kept(learned, tmp_path):
    target = list(read_conllu(learned / "nl.conllu"))
    target[0] = replace(target[0], upos=("X",) * len(target[0]))
    bare = Sentence.of(target[1].form)
    target[1] = replace(bare, head=(len(bare), *bare.head[1:]), deprel=("vocative", *bare.deprel[1:]))
    separate = replace(sample("nl")[2], upos=("SYM",) * len(target[2]))
    write_conllu(tmp_path / "t.conllu", target)
    write_conllu(tmp_path / "c.conllu", [separate])
    found = trigpoint.project(
        SOURCES, f"nl={tmp_path / 't.conllu'}", corrected=tmp_path / "c.conllu", encoder=None
    ).sentences
    assert (found[0].upos, found[0].head, found[0].comment("checked")) == (target[0].upos, target[0].head, "yes")
    assert (found[1].head[0], found[1].deprel[0], found[1].head.count(0)) == (len(bare), "vocative", 1)
    assert (found[2].upos, found[2].head) == (separate.upos, separate.head)


def test_sources_with_gaps_other_schemes_and_bad_trees(tmp_path):
    german = [
        s if n % 4 else replace(Sentence.of(s.form), comments=s.comments) for n, s in enumerate(sample("de")) if n != 7
    ]
    lfg = [
        with_arguments(
            Sentence.of(s.form),
            [a._replace(function="SUBJ" if "subj" in a.function else "OBJ") for a in UD.arguments(s)],
        )
        for s in sample("en")
    ]
    chains = [replace(s, head=tuple(range(len(s)))) for s in sample("en")]
    for name, sentences in (("de", german), ("en", lfg), ("xx", chains)):
        write_conllu(tmp_path / f"{name}.conllu", sentences)
    lines = [f"{LINES[0]} {LINES[0]}", "", *LINES[2:]]
    sources = [f"{name}={tmp_path / name}.conllu" for name in ("de", "en", "xx")]
    result = trigpoint.project(
        sources, f"nl={write_lines(tmp_path / 'nl', lines)}", tmp_path / "a.conllu", encoder=None
    )
    assert [sentence.sent_id for sentence in result.sentences[:3]] == ["1.1", "1.2", "3"]
    assert_valid(tmp_path / "a.conllu", 2)
    assert result.summary.empty_rows == 1 and result.summary.sources[2].weight < 0.3
    write_conllu(tmp_path / "gold.conllu", sample("nl")[2:])
    assert trigpoint.evaluate(tmp_path / "gold.conllu", tmp_path / "a.conllu")["F"] > 70


def test_learning_with_an_encoder(encoder, tmp_path):
    near_copy = write_lines(tmp_path / "t", [" ".join(f"{form}s" for form in s.form) for s in sample("en")])
    options = {"pretokenized": True, "encoder": encoder, "save_model": tmp_path / "model"}
    found = trigpoint.project(SOURCES[1:], f"xx={near_copy}", **options).sentences
    assert encoder in (tmp_path / "model/model.json").read_text()
    assert sum(own.head == gold.head for own, gold in zip(found, sample("en"), strict=True)) > 80


def test_an_encoder_that_does_not_know_the_target_changes_nothing(encoder, tmp_path):
    target = f"qaa={write_lines(tmp_path / 't', [codecs.encode(line, 'rot13') for line in LINES])}"
    found = [trigpoint.project(SOURCES, target, method="vote", encoder=name).sentences for name in (encoder, None)]
    assert found[0] == found[1]


def test_the_users_own_links(tmp_path):
    write_conllu(tmp_path / "en.conllu", [tree("we/PRON/2/nsubj row/VERB/0/root boats/NOUN/2/obj")])
    arguments = [f"en={tmp_path / 'en.conllu'}"], f"xx={write(tmp_path / 'xx', 'c a b')}"
    options = {"links": [f"en={write(tmp_path / 'links', '0-1 1-2 2-0')}"], "method": "consensus"}
    (found,) = trigpoint.project(*arguments, pretokenized=True, **options).sentences
    assert found.misc == ("Arg=3:obj|ArgScore=1", "Arg=3:nsubj|ArgScore=1", "_")
    assert [a.word for a in marked_arguments(found)] == [0, 1]
    with pytest.raises(trigpoint.TrigpointError, match="--pretokenized"):
        trigpoint.project(*arguments, **options)


def test_spans_are_projected(tmp_path):
    def as_bio(language, nouns):
        rows = (
            "".join(f"{form}\t{'B-PLACE' if form.lower() in nouns else 'O'}\n" for form in s.form)
            for s in sample(language)
        )
        return write(tmp_path / f"{language}.bio", "\n".join(rows))

    sources = [f"de={as_bio('de', {'hafen', 'schule'})}", f"en={as_bio('en', {'harbour', 'school'})}"]
    trigpoint.project(sources, TARGET, tmp_path / "out.bio", encoder=None)
    assert trigpoint.evaluate(as_bio("nl", {"haven", "school"}), tmp_path / "out.bio")["spans F"] > 90
