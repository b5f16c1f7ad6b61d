"""What the benchmarks share. Each takes the data folder that docs/figures.md describes, and prints JSON lines."""

import argparse
import json
import tempfile
from pathlib import Path

from trigpoint import Sentence
from trigpoint.formats.conllu import read_conllu, write_conllu
from trigpoint.formats.files import read_lines


def main(*benchmarks):
    by_name = {benchmark.__name__: benchmark for benchmark in benchmarks}
    parser = argparse.ArgumentParser(epilog=" ".join(f"{name}: {own.__doc__}" for name, own in by_name.items()))
    parser.add_argument("benchmark", choices=by_name)
    parser.add_argument("data", type=Path)
    parser.add_argument("--encoder", default="sentence-transformers/LaBSE")
    parser.add_argument("--languages", type=lambda text: text.split(","))
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        options.scratch = Path(scratch)
        by_name[options.benchmark](options)


def report(name, **figures):
    rounded = {key: round(value, 1) if isinstance(value, float) else value for key, value in figures.items()}
    print(json.dumps({"name": name} | rounded), flush=True)


def pud(options, language):
    return options.data / f"pud/{language}_pud-ud-test.conllu.gz"


def bare(options, language):
    """A PUD text as an input with nothing but its words."""
    path = options.scratch / f"{language}.conllu"
    write_conllu(path, (Sentence.of(sentence.form) for sentence in read_conllu(pud(options, language))))
    return f"{language}={path}"


def europarl(options, languages):
    """The line-parallel sitting days, less the rows that a language lacks."""
    sides = (read_lines(options.data / f"europarl/days-aligned/days.{language}.gz") for language in languages)
    return list(filter(all, zip(*sides, strict=True)))


def as_inputs(options, languages, rows, name="text"):
    paths = [options.scratch / f"{name}.{language}.txt" for language in languages]
    for path, lines in zip(paths, zip(*rows, strict=True), strict=True):
        path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return [f"{language}={path}" for language, path in zip(languages, paths, strict=True)]
