import os
import re
import shlex
from pathlib import Path

import pytest
from support import SAMPLE, SOURCES, assert_valid, invented_bitext, sample, write, write_lines

import trigpoint
from trigpoint.formats.conllu import read_conllu
from trigpoint.models.encoder import Encoder

FIRST, SECOND, _ = invented_bitext(600)
TEXTS = {language: [sentence.comment("text") for sentence in sample(language)] for language in ("de", "en", "nl")}
WALK = re.search(r"```sh\n(.*?)```", (Path(__file__).parents[2] / "docs/documents.md").read_text(), re.DOTALL)[1]


def aligned(tmp_path, *texts, **options):
    inputs = [f"l{n}={write_lines(tmp_path / f'{n}.txt', lines)}" for n, lines in enumerate(texts)]
    tuples = trigpoint.align_sentences(inputs, **{"presplit": True, "encoder": None} | options)
    for number, lines in enumerate(texts):
        assert [row for own in tuples for row in own.numbers.get(f"l{number}", [])] == [
            n for n, line in enumerate(lines) if line
        ]
    return [tuple(own.numbers.get(f"l{number}", []) for number in range(len(texts))) for own in tuples]


def test_merges_omissions_and_blank_lines(tmp_path, encoder):
    second = [*SECOND[:50], f"{SECOND[50]} {SECOND[51]}", "", *SECOND[52:300], *SECOND[400:]]
    groups = aligned(tmp_path, FIRST, second)
    expected = [([n], [n - 100 * (n >= 400)]) for n in range(600) if not 300 <= n < 400 and n not in (50, 51)]
    assert ([50, 51], [50]) in groups and ([350], []) in groups
    assert sum(group in groups for group in expected) > 0.98 * len(expected)
    assert aligned(tmp_path, FIRST, second, workers=1, encoder=encoder) == groups  # it knows neither language


def test_the_encoder_reads_each_language_once(tmp_path, encoder, monkeypatch):
    read, encode = [], Encoder.encode
    monkeypatch.setattr(Encoder, "encode", lambda self, tokens: read.append(len(tokens)) or encode(self, tokens))
    monkeypatch.setattr("trigpoint.alignment.sentences.pairs.LEAST_TRUST", 0)
    texts = [FIRST, FIRST[:-1], FIRST[1:]]
    assert ([300], [300], [299]) in aligned(tmp_path, *texts, encoder=encoder)
    assert 3 * len(FIRST) < sum(read) < 3.5 * len(FIRST)


def test_tuples_keep_the_languages_that_they_have(tmp_path):
    third = [f"{own} {other[:5]}" for own, other in zip(FIRST, SECOND, strict=True)]
    groups = aligned(tmp_path, FIRST[:550], SECOND[100:], third[200:])
    assert all(
        group in groups for group in [([50], [], []), ([150], [50], []), ([300], [200], [100]), ([], [480], [380])]
    )


def test_other_documents_are_not_forced_into_tuples(run, tmp_path):
    first, other = write_lines(tmp_path / "a", FIRST[:300]), write_lines(tmp_path / "b", SECOND[300:])
    status, _, stderr = run(
        "align-sentences", f"a={first}", f"b={other}", "--presplit", "--encoder", "none", "-o", tmp_path / "out"
    )
    assert status and "not translations of each other" in stderr and not (tmp_path / "out").exists()


def test_groups_count_the_sentences_written_beside_them(run, tmp_path):
    inputs = [f"{code}={write(tmp_path / code, ' '.join(TEXTS[code][:30]))}" for code in ("de", "nl")]
    assert run("align-sentences", *inputs, "--encoder", "none", "-o", tmp_path / "out")[0] == 0
    assert (tmp_path / "out.nl.txt").read_text(encoding="utf-8").splitlines() == TEXTS["nl"][:30]
    assert (tmp_path / "out").read_text().splitlines() == [f"[{n}]:[{n}]" for n in range(30)]


@pytest.mark.parametrize("parser", ["trigpoint", "spacy"])
def test_the_manuals_walk_from_folders_to_arguments(run, tmp_path, monkeypatch, parser):
    monkeypatch.chdir(tmp_path)
    if parser == "trigpoint":
        trigpoint.train(SOURCES, models := tmp_path / "model", encoder=None)
    elif not (models := os.environ.get("TRIGPOINT_SPACY_MODELS")):
        pytest.skip("needs spaCy's models: set TRIGPOINT_SPACY_MODELS")
    for name in ("de_core_news_sm", "en_core_web_sm"):
        Path(name).symlink_to(models if parser == "trigpoint" else Path(models) / name)
    for code, texts in TEXTS.items():
        Path(f"days/{code}").mkdir(parents=True)
        for day, start, end in [(1, 0, 50), (2, 50, 90), (3, 90, 100)][: 2 if code == "en" else 3]:
            write_lines(
                Path(f"days/{code}/day{day}.{code}"), (" ".join(texts[n : n + 5]) for n in range(start, end, 5))
            )
    results = [run(*shlex.split(line)[1:], "--encoder", "none") for line in WALK.splitlines()]
    assert [status for status, *_ in results] == [0, 0], results
    assert "lacks 1 of the documents: day3" in results[0][2]
    assert_valid("nl.conllu", 2)
    assert [sentence.comment("text") for sentence in read_conllu(Path("nl.conllu"))] == TEXTS["nl"]
    assert trigpoint.evaluate(SAMPLE / "nl.conllu", "nl.conllu")["F"] > 70


def test_two_bitexts_are_joined_on_their_shared_language(tmp_path):
    first = write(tmp_path / "a.tsv", "de\ten\nJa.\tYes.\nNein\tNo\nDoch.\tYes.\nLeer\t\n")
    second = write(tmp_path / "b.txt", "Goed ||| Fine\nJa. ||| yes .\nJawel. ||| Yes.\nNiets |||\n")
    trigpoint.join([f"de={first}", f"en={first}", f"nl={second}#1", f"en={second}#2"], tmp_path / "out.tsv")
    assert (tmp_path / "out.tsv").read_text().split("\n")[:-1] == [
        "en\tde\tnl", "Yes.\tJa.\tJa.", "No\tNein\t", "Yes.\tDoch.\tJawel.", "\tLeer\t", "Fine\t\tGoed", "\t\tNiets",
    ]  # fmt: skip


def test_verses_are_joined_by_id_even_after_splitting(tmp_path):
    verses = [f"Gen 1:{n + 1} {' '.join(TEXTS['nl'][2 * n : 2 * n + 2])}" for n in range(3)]
    trigpoint.convert(f"nl={write_lines(tmp_path / 'nl.vpl', verses)}", tmp_path / "nl.conllu")
    parts = (
        (tmp_path / "nl.conllu")
        .read_text(encoding="utf-8")
        .replace("GEN.1.1", "GEN.1.1~1")
        .replace("GEN.1.2", "GEN.1.1~2")
    )
    english = write_lines(tmp_path / "en.vpl", ["GEN.1.3\tthird", "GEN.1.1\tfirst"])
    trigpoint.join([f"en={english}", f"nl={write(tmp_path / 'nl.conllu', parts)}"], tmp_path / "out.tsv")
    assert (tmp_path / "out.tsv").read_text(encoding="utf-8").splitlines()[1:] == [
        f"GEN.1.3\tthird\t{' '.join(TEXTS['nl'][4:6])}",
        f"GEN.1.1\tfirst\t{' '.join(TEXTS['nl'][:4])}",
    ]
