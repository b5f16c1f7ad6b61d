"""Accuracy on public gold data."""

from collections import Counter
from dataclasses import replace
from itertools import groupby
from pathlib import Path

import numpy as np
from common import as_inputs, bare, europarl, main, pud, report

import trigpoint
from trigpoint import Links, Sentence, marked_arguments
from trigpoint.alignment.aligner import Aligner
from trigpoint.corpus.rows import merged
from trigpoint.corpus.schemes import UD
from trigpoint.formats.bio import read_bio
from trigpoint.formats.conllu import read_conllu, write_conllu
from trigpoint.formats.files import read_lines
from trigpoint.formats.tiger import Node, as_tuples, read_aligned, sentence_groups
from trigpoint.models.encoder_files import encoder_name
from trigpoint.models.states import ALIGNMENT_DEPTH, load_encoder
from trigpoint.scores.counts import Matches
from trigpoint.scores.links import score_links
from trigpoint.treebank.material import Material


def _projected(options, sources, language, **settings):
    inputs, output = [f"{source}={pud(options, source)}" for source in sources], options.scratch / "out.conllu"
    trigpoint.project(inputs, bare(options, language), output, encoder=options.encoder, **settings)
    return trigpoint.evaluate(pud(options, language), output)


def raw_text(options):
    """PUD targets given as raw `# text` and as gold words. Words are matched by their characters' offsets.

    Also scores the second in full, and draws calibration-LANG.png.
    """
    sources = [f"{source}={pud(options, source)}" for source in ("de", "en")]
    for language in options.languages or ["fr", "es", "it", "sv", "cs", "fi", "zh"]:
        gold = list(read_conllu(pud(options, language)))
        (raw,) = as_inputs(options, [language], [[sentence.comment("text")] for sentence in gold])
        for name, target in (("raw text", raw), ("gold words", bare(options, language))):
            result, matches = trigpoint.project(sources, target, encoder=options.encoder), Matches()
            write_conllu(options.scratch / "out.conllu", result.sentences)
            rows = groupby(result.sentences, lambda sentence: sentence.sent_id.partition(".")[0])
            for expected, (_, parts) in zip(gold, rows, strict=True):
                found, places = merged(tuple(parts)), _offsets(expected)
                verbs = {place for place, tag in zip(places, expected.upos, strict=True) if tag == "VERB"}
                own = places if name == "gold words" else _offsets(found)
                matches = matches.plus(
                    _pairs(UD.arguments(expected), places, verbs), _pairs(marked_arguments(found), own, verbs)
                )
            report(f"{language}, {name}", **matches.figures())
        plot = Path(f"calibration-{language}.png")
        report(language, **trigpoint.evaluate(pud(options, language), options.scratch / "out.conllu", plot=plot))


def _offsets(sentence):
    """Each word's start and end, not counting spaces. The words of a contraction share them."""
    contractions = {start: fields for start, fields in sentence.extras if "-" in fields[0]}
    places, end = [], 0
    while (word := len(places)) < len(sentence):
        last, form = contractions.get(word, (str(word + 1), sentence.form[word]))[:2]
        start, end = end, end + len("".join(form.split()))
        places += [(start, end)] * (int(last.rpartition("-")[2]) - word)
    return places


def _pairs(arguments, places, verbs):
    core = (a for a in arguments if not a.function.startswith("obl") and places[a.predicate] in verbs)
    return {(places[a.predicate], places[a.word]) for a in core}


def ablation(options):
    """One, two and four PUD sources, with learning and with votes alone."""
    for language in options.languages or ["fi"]:
        for sources in (["en"], ["de", "en"], ["de", "en", "fr", "sv"]):
            for method in ("vote", "learn"):
                report(
                    f"{language} from {'+'.join(sources)}, {method}",
                    **_projected(options, sources, language, method=method),
                )


def _names(options, files):
    for language in options.languages or files:
        target, output = options.scratch / "target.conllu", options.scratch / "out.bio"
        write_conllu(target, (replace(Sentence.of(s.form), comments=s.comments) for s in read_bio(files[language])))
        sources = [f"{source}={path}" for source, path in files.items() if source != language]
        trigpoint.project(sources, f"{language}={target}", output, encoder=options.encoder)
        report(language, **trigpoint.evaluate(files[language], output))


def names(options):
    """Named entities of each Europarl language from the other three."""
    _names(
        options,
        {code: options.data / f"ner-gold/europarl/{code}-europarl.test.conll02" for code in ("en", "de", "es", "it")},
    )


def names_development(options):
    """The same on Universal NER, where settings are chosen."""
    _names(
        options, {code: options.data / f"ner-gold/uner-pud/{code}_pud-ud-test.iob2.gz" for code in ("en", "de", "sv")}
    )


def gold_links(options):
    """AER on XL-WA's test pairs when the aligner learns from the gold links of its development pairs."""
    for language in options.languages or ["nl", "es", "it"]:
        folder = options.data / f"alignment-gold/xl-wa/en-{language}"
        dev, test, train = (
            [line.split("\t") for line in read_lines(next(folder.glob(f"{part}.tsv*")))]
            for part in ("dev", "test", "train")
        )
        (gold := options.scratch / "gold").write_text("".join(f"{row[2]}\n" for row in dev))
        inputs = as_inputs(options, ["en", language], [row[:2] for row in dev + test + train])
        found = trigpoint.align(inputs, pretokenized=True, gold=gold, encoder=options.encoder)
        expected = Links.of([(*map(int, link.split("-")), 1) for link in set(row[2].split())] for row in test)
        report(language, **score_links(expected, found.select(np.arange(len(test)) + len(dev))))


def triangulation(options):
    """Statistical English links on 1,000 Europarl rows, with and without third languages, against the encoder's."""
    for language in options.languages or ["nl", "fi"]:
        languages = ["en", language, "de", "fr", "sv"]
        inputs = as_inputs(options, languages, europarl(options, languages)[:1_000])
        reference = trigpoint.align(inputs[:2], pretokenized=True, symmetrize="mean", encoder=options.encoder)
        reference = replace(reference, probability=np.ones_like(reference.probability))
        for count in (2, 3, 5):
            found = trigpoint.align(inputs[:count], pretokenized=True, symmetrize="mean", encoder=None)
            report("+".join(languages[:count]), **score_links(reference, found))


def phrase_links(options):
    """Links between non-terminals, by five-fold cross-validation."""
    encoder = load_encoder(encoder_name(options.encoder), (ALIGNMENT_DEPTH,), 2)
    folder = options.data / "phrase-aligned"
    for path in [*sorted(folder.glob("smultron-sample/alignments*.xml")), folder / "europarl-nl-en/nl-en_125.xml.gz"]:
        aligned, matches = read_aligned(path, Counter()), Matches()
        tuples, gold = (
            list(as_tuples(aligned, Counter())),
            [_gold_places(aligned, own) for own in sentence_groups(aligned)],
        )
        material = Material.of(tuples, Aligner(list(aligned.trees), 0), encoder, 2)
        for fold in range(5):
            linker = material.learn_linker([row for row in range(len(tuples)) if row % 5 != fold])
            for row in range(fold, len(tuples), 5):
                matches = matches.plus(gold[row], _linked_places(material.linked(row, material.trees(row), linker)))
        report(path.name, **matches.figures())


def _gold_places(aligned, group):
    places = [
        {
            Node(language, n, number): place
            for place, (n, number) in enumerate((n, p) for n in own for p in aligned.trees[language][n].phrases)
        }
        for language, own in group.items()
    ]
    ends = (sorted(link, key=lambda node: list(group).index(node.language)) for link in aligned.links)
    return {
        (places[0][first], places[1][second]) for first, second in ends if first in places[0] and second in places[1]
    }


def _linked_places(trees):
    first, second = (list(tree.phrases) for tree in trees.trees.values())
    return {(place, second.index(number)) for place, number in enumerate(first) if number in second}


if __name__ == "__main__":
    main(raw_text, ablation, names, names_development, gold_links, triangulation, phrase_links)
