"""Small builders that the tests share."""

import os
import random
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

import trigpoint
from trigpoint.corpus.sentence import Sentence
from trigpoint.formats.conllu import read_conllu

SAMPLE = Path(trigpoint.__file__).parent / "sample"
SOURCES = [f"de={SAMPLE / 'de.conllu'}", f"en={SAMPLE / 'en.conllu'}"]
TARGET = f"nl={SAMPLE / 'nl.txt'}"
SHARED = Path(os.environ.get("TRIGPOINT_SHARED", Path(__file__).parents[2] / "shared"))


def shared(name):
    if not (SHARED / name).exists():
        pytest.skip(f"needs third-party files: set TRIGPOINT_SHARED to a folder that has {name}")
    return SHARED / name


def sample(language):
    return list(read_conllu(SAMPLE / f"{language}.conllu"))


def tree(text, sent_id=None):
    """From `form/UPOS/head/deprel` items."""
    form, upos, head, deprel = zip(*(item.split("/") for item in text.split()), strict=True)
    sentence = replace(Sentence.of(form), upos=upos, head=tuple(map(int, head)), deprel=deprel)
    return sentence.with_comment("sent_id", sent_id) if sent_id else sentence


def write(path, text):
    path.write_text(text, encoding="utf-8", newline="")
    return path


def write_lines(path, lines):
    return write(path, "".join(f"{line}\n" for line in lines))


def invented_bitext(rows, seed=0):
    """Two made-up languages with no letters in common, the second with neighbouring words swapped, and their links."""
    chance = random.Random(seed)
    vocabulary = [
        ["".join(chance.choices(letters, k=chance.randint(2, 9))) for _ in range(150)]
        for letters in ("abcdefgh", "stuvwxyz")
    ]
    first, second, links = [], [], []
    for _ in range(rows):
        words = chance.sample(range(150), chance.randint(3, 16))
        order = list(range(len(words)))
        place = chance.randrange(len(words) - 1)
        order[place : place + 2] = order[place + 1], order[place]
        first.append(" ".join(vocabulary[0][word] for word in words))
        second.append(" ".join(vocabulary[1][words[i]] for i in order))
        links.append(sorted((i, j) for j, i in enumerate(order)))
    return first, second, links


def assert_valid(path, level):
    command = [Path(sys.executable).with_name("udvalidate"), "--lang", "ud", "--level", str(level), path]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr + result.stdout
