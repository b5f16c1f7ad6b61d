"""Europarl scale, on real triples that are repeated and perturbed. Run it with nothing else running."""

import filecmp
import random
from dataclasses import replace
from itertools import chain, islice
from statistics import median

from common import as_inputs, main, measured, pud, report, trigpoint_command

import trigpoint
from trigpoint.corpus.schemes import UD
from trigpoint.formats.conllu import format_sentence, read_conllu, write_conllu
from trigpoint.formats.files import read_lines, write_chunks
from trigpoint.formats.plain import format_words
from trigpoint.scores.syntax import SyntaxCounts

ROWS, _BEFORE_PUD = 300_000, 100_000
LANGUAGES = ("de", "en", "fr")
_TURNS = 5
_CHANGED = 0.03  # of the words of each later copy


def made(options, rows):
    """The folder of a corpus with so many rows. The sources' trees are a small model's."""
    real, folder = options.scratch / "real", options.scratch / str(rows)
    if not real.exists():
        sides = (read_lines(options.data / f"europarl/de-en-fr/comtrans.{code}.gz") for code in LANGUAGES)
        *sources, target = as_inputs(options, LANGUAGES, list(zip(*sides, strict=True)))
        model = options.scratch / "model"
        trigpoint.train([f"{code}={pud(options, code)}" for code in LANGUAGES[:2]], model, epochs=5, encoder=None)
        real.mkdir()
        for code, text in zip(LANGUAGES, sources, strict=False):
            trigpoint.annotate(model, text, real / f"{code}.conllu", pretokenized=True, presplit=True)
        trigpoint.convert(target, real / "fr.conllu", pretokenized=True)
    if not folder.exists():
        folder.mkdir()
        for code in LANGUAGES:
            sentences = [
                (s.form, format_sentence(replace(s, comments=()))) for s in read_conllu(real / f"{code}.conllu")
            ]
            write_chunks(folder / f"{code}.txt", (f"{text}\n" for text, _ in _copies(sentences, rows)))
            if code != LANGUAGES[-1]:
                numbered = enumerate(_copies(sentences, rows), 1)
                write_chunks(
                    folder / f"{code}.conllu", (f"# sent_id = {n}\n# text = {t}\n{b}" for n, (t, b) in numbered)
                )
    return folder


def _copies(sentences, rows):
    """Each row's text and CoNLL-U lines. A changed word gets one of 26 endings, so the vocabulary keeps growing."""
    chance = random.Random(0)
    for row in range(rows):
        form, lines = sentences[row % len(sentences)]
        if row >= len(sentences) and chance.random() < _CHANGED * len(form):
            place = chance.randrange(len(form))
            word = form[place] + chr(97 + chance.randrange(26))
            lines = f"\n{lines}".replace(f"\n{place + 1}\t{form[place]}\t", f"\n{place + 1}\t{word}\t")[1:]
            form = (*form[:place], word, *form[place + 1 :])
        yield " ".join(form), lines


def _project(folder, name, *settings):
    sources = [part for code in LANGUAGES[:2] for part in ("-s", f"{code}={folder / code}.conllu")]
    arguments = [*sources, "-t", f"fr={folder / 'fr.txt'}", "--pretokenized", "--encoder", "none", "-o", folder / name]
    (folder / name).unlink(missing_ok=True)  # or it would be searched for corrections
    figures = measured(trigpoint_command("project", *arguments, *settings))
    report(f"{folder.name} rows, {name}", **figures)
    return figures


def eflomal(options):
    """eflomal's two alignments, in both directions, of the 300,000 triples."""
    folder, spent = made(options, ROWS), 0.0
    for code in LANGUAGES[:2]:
        files = ["-s", folder / f"{code}.txt", "-t", folder / "fr.txt", "-f", folder / "f", "-r", folder / "r"]
        spent += measured(["eflomal-align", "--overwrite", *files])["seconds"]
    report("eflomal, two alignments", seconds=spent)


def consensus(options):
    """`project --method consensus` on them, with two workers and with one by turns, since a machine's speed drifts."""
    folder, ratios, same = made(options, ROWS), [], True
    for _ in range(_TURNS):
        two, one = (_project(folder, f"{n} workers", "--method", "consensus", "--workers", n) for n in (2, 1))
        ratios.append(one["seconds"] / two["seconds"])
        same &= filecmp.cmp(folder / "1 workers", folder / "2 workers", shallow=False)
    report("two workers against one", median=median(ratios), least=min(ratios), most=max(ratios), same_output=same)


def tenfold(options):
    """The same on 3,000,000 triples, which needs 25 GB of disk."""
    _project(made(options, 10 * ROWS), "consensus", "--method", "consensus")


def learn(options):
    """The default method on the 300,000 triples."""
    _project(made(options, ROWS), "learn")


def accuracy(options):
    """The default method on PUD's 1,000 triples, with gold sources, after 100,000 of those rows."""
    made_rows, folder = made(options, _BEFORE_PUD), options.scratch / "with PUD"
    folder.mkdir(exist_ok=True)
    *sources, gold = (list(read_conllu(pud(options, code))) for code in LANGUAGES)
    for code, sentences in zip(LANGUAGES, sources, strict=False):
        numbered = (replace(s, comments=(f"# sent_id = {n}",)) for n, s in enumerate(sentences, _BEFORE_PUD + 1))
        write_conllu(folder / f"{code}.conllu", chain(read_conllu(made_rows / f"{code}.conllu"), numbered))
    lines = chain(map(str.split, read_lines(made_rows / "fr.txt")), (s.form for s in gold))
    write_chunks(folder / "fr.txt", map(format_words, lines))
    _project(folder, "learn", "--presplit")
    found = islice(read_conllu(folder / "learn"), _BEFORE_PUD, None)
    figures = SyntaxCounts(UD, UD).add_all(zip(gold, found, strict=True)).figures()
    report("French PUD in a vast corpus", **{name: figures[name] for name in ("F", "UAS", "LAS", "UPOS")})


ALL = eflomal, consensus, tenfold, learn, accuracy

if __name__ == "__main__":
    main(*ALL)
