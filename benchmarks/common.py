"""What the benchmarks share. Each takes the data folder that docs/figures.md describes, and prints JSON lines."""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from trigpoint import Sentence
from trigpoint.formats.conllu import read_conllu, write_conllu
from trigpoint.formats.files import read_lines


def main(*benchmarks):
    by_name = {benchmark.__name__: benchmark for benchmark in benchmarks}
    parser = argparse.ArgumentParser(epilog=" ".join(f"{name}: {own.__doc__}" for name, own in by_name.items()))
    parser.add_argument("benchmark", choices=[*by_name, "all"])
    parser.add_argument("data", type=lambda name: Path(name).resolve())
    parser.add_argument("--encoder", default="sentence-transformers/LaBSE")
    parser.add_argument("--languages", type=lambda text: text.split(","))
    parser.add_argument("--scratch", type=Path, help="keep generated inputs in this folder for later runs")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        options.scratch = (options.scratch or Path(scratch)).resolve()
        options.scratch.mkdir(exist_ok=True)
        for benchmark in benchmarks if options.benchmark == "all" else [by_name[options.benchmark]]:
            benchmark(options)


def trigpoint_command(*arguments):
    return [sys.executable, "-m", "trigpoint", *arguments]


def measured(command):
    """Wall time, and the peak of the resident memory of the process and its children together."""
    start, process, peak = time.perf_counter(), subprocess.Popen(list(map(str, command))), 0
    watched = psutil.Process(process.pid)
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, sum(own.memory_info().rss for own in (watched, *watched.children(recursive=True))))
        with suppress(subprocess.TimeoutExpired):
            process.wait(0.25)
    if process.returncode:
        raise SystemExit(f"{command} failed")
    return {"seconds": time.perf_counter() - start, "megabytes": peak >> 20}


def report(name, **figures):
    rounded = {key: round(value, 2) if isinstance(value, float) else value for key, value in figures.items()}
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
