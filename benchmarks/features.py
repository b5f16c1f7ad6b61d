"""Every feature through the command line and through Python, on text that no setting was chosen on.

`all` goes on to the page, and to the comparisons with peers. Run it with nothing else running.
"""

import os

import scale
import speed
import workbench
from common import as_inputs, main, report
from speed import command, seconds

import trigpoint
from trigpoint.formats.files import read_lines

LANGUAGES = ("de", "en", "nl")


def _time_features(options, rows, encoder):
    """WMT's Europarl test sets, untokenised. The sources' trees are those of a model of the built-in sample."""
    sets = [sorted(options.data.glob(f"europarl/wmt-sets/*.{code}*")) for code in LANGUAGES]
    lines = list(zip(*([line for path in paths for line in read_lines(path)] for paths in sets), strict=True))[-rows:]
    de, en, nl = as_inputs(options, LANGUAGES, lines)
    sample, sources = f"{trigpoint.__path__[0]}/sample", ["de=de.conllu", "en=en.conllu"]
    os.chdir(options.scratch)
    trigpoint.train([f"{code}={sample}/{code}.conllu" for code in LANGUAGES[:2]], "parser", encoder=None)
    trigpoint.annotate("parser", en, "en.conllu")
    chosen, projecting = {"encoder": encoder}, ["project", "-s", sources[0], "-s", sources[1], "-t", nl]
    jobs = [
        ("convert", ["convert", nl], trigpoint.convert, [nl], "words.conllu", {}),
        (
            "align-sentences",
            ["align-sentences", de, en, nl],
            trigpoint.align_sentences,
            [[de, en, nl]],
            "a.tsv",
            chosen,
        ),
        ("align", ["align", en, nl], trigpoint.align, [[en, nl]], "a.links", chosen),
        ("annotate", ["annotate", "parser", de], trigpoint.annotate, ["parser", de], "de.conllu", {}),
        ("consensus", projecting, trigpoint.project, [sources, nl], "raw.conllu", chosen | {"method": "consensus"}),
        ("vote", projecting, trigpoint.project, [sources, nl], "raw.conllu", chosen | {"method": "vote"}),
        (
            "classifier train",
            ["classifier", "train", sources[0]],
            trigpoint.train_classifier,
            [sources[:1]],
            "maxent",
            {},
        ),
        ("treebank link", ["treebank", "link", *sources], trigpoint.link_phrases, [sources], "a.lean", chosen),
        ("MMAX2 export", ["convert", "a.lean"], trigpoint.convert, ["a.lean"], "a.mmax", {}),
    ]
    for name, words, function, arguments, output, settings in jobs:
        flags = [f"--{key}={value}" for key, value in settings.items()]
        times = command(*words, "-o", output, *flags), seconds(function, *arguments, output, **settings)
        report(f"{name}, {len(lines):,} rows", command=times[0], python=times[1])
    times = command("evaluate", "de.conllu", "de.conllu"), seconds(trigpoint.evaluate, "de.conllu", "de.conllu")
    report(f"evaluate, {len(lines):,} rows", command=times[0], python=times[1])


def small(options):
    """200 rows."""
    _time_features(options, 200, options.encoder)


def large(options):
    """8,000 rows."""
    _time_features(options, 8_000, options.encoder)


if __name__ == "__main__":
    main(small, large, *speed.ALL, *scale.ALL, workbench.page)
