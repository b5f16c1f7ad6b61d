"""Speed, beside a peer or one plain encoder pass in the same run. Run it with nothing else running."""

import filecmp
import os
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from common import as_inputs, bare, europarl, main, measured, pud, report, trigpoint_command

import trigpoint
from trigpoint.corpus.tokens import Tokens
from trigpoint.execution.shards import worker_count
from trigpoint.formats.conllu import read_conllu
from trigpoint.formats.documents import documents_in
from trigpoint.formats.files import read_lines
from trigpoint.models.encoder_files import encoder_folder

_TIMED_SENTENCES = 400


def seconds(function, *arguments, **settings):
    start = time.perf_counter()
    function(*arguments, **settings)
    return time.perf_counter() - start


def command(*arguments):
    return measured(trigpoint_command(*arguments))["seconds"]


def encoder_pass(options, lines):
    """Seconds for six float32 layers in plain batched transformers: timed on an even sample, and scaled by words."""
    import torch
    from transformers import AutoModel, AutoTokenizer

    tokenizer, model = (
        AutoTokenizer.from_pretrained(options.encoder),
        AutoModel.from_pretrained(options.encoder, num_hidden_layers=6),
    )
    sample = sorted(lines[:: max(len(lines) // _TIMED_SENTENCES, 1)], key=len)
    batches = [
        tokenizer(sample[n : n + 16], padding=True, truncation=True, return_tensors="pt")
        for n in range(0, len(sample), 16)
    ]
    with torch.inference_mode():
        model(**batches[0])
        spent = sum(seconds(model, **batch) for batch in batches)
    return spent * len(" ".join(lines).split()) / len(" ".join(sample).split())


def encoder_alignment(options):
    """Pairs a second on XL-WA's Dutch pairs and on 5,000 of Europarl, beside SimAlign (multilingual BERT, itermax).

    SimAlign is timed on an even sample and without its start-up, and Trigpoint with its own.
    """
    from simalign import SentenceAligner

    peer = SentenceAligner("google-bert/bert-base-multilingual-cased", matching_methods="i")
    paths = sorted(options.data.glob("alignment-gold/xl-wa/en-nl/*"))
    small = [line.split("\t")[:2] for path in paths for line in read_lines(path)]
    for rows in (small, europarl(options, ["en", "nl"])[:5_000]):
        inputs, sample = as_inputs(options, ["en", "nl"], rows), rows[:: len(rows) // 130]
        peer_rate = len(sample) / sum(seconds(peer.get_word_aligns, *map(str.split, row)) for row in sample)
        report(f"{len(rows):,} pairs, SimAlign", pairs_a_second=peer_rate)
        settings = ["--pretokenized", "-o", options.scratch / "out", "--encoder", options.encoder]
        for way, spent in (
            ("command", command("align", *inputs, *settings)),
            ("Python", seconds(trigpoint.align, inputs, pretokenized=True, encoder=options.encoder)),
        ):
            rate = len(rows) / spent
            report(f"{len(rows):,} pairs, {way}", pairs_a_second=rate, times_simalign=rate / peer_rate)


def encoder_throughput(options):
    """The encoder's six layers in the machine's arithmetics, against one plain pass, on 1,500 Europarl sentences."""
    from trigpoint.models.encoder import Encoder
    from trigpoint.models.linear import best_device, has_bfloat16

    lines = [line for row in europarl(options, ["en", "de", "fi"])[5_000:5_500] for line in row]
    tokens, plain = Tokens.of(line.split() for line in lines), encoder_pass(options, lines)
    for precision in ("int8", *["bfloat16"] * has_bfloat16(best_device()), "float32"):
        encoder = Encoder(options.encoder, (0.5,), workers=worker_count(None), precision=precision)
        encoder.encode(Tokens.of([lines[0].split()]))
        report(precision, encoder_passes=seconds(encoder.encode, tokens) / plain)


def sentence_alignment(options):
    """Three languages' sitting days, beside NLTK's Gale and Church, which is timed on one pair of short days.

    Its work is the product of two documents' lengths, so that time is scaled to German with the two others.
    """
    from nltk.translate.gale_church import align_blocks

    folders = {code: options.data / f"europarl/days-unaligned/{code}" for code in ("de", "en", "nl")}
    days = {
        code: {
            name: [len(line) for line in read_lines(path) if line.strip()]
            for name, path in documents_in(folder, code).items()
        }
        for code, folder in folders.items()
    }
    cells = sum(len(own) * len(days[code].get(name, ())) for name, own in days["de"].items() for code in ("en", "nl"))
    first, second = (days[code]["ep-00-01-17"] for code in ("de", "nl"))
    peer = seconds(align_blocks, first, second) * cells / (len(first) * len(second))
    inputs, output = [f"{code}={folder}" for code, folder in folders.items()], options.scratch / "days.tsv"
    spent = command("align-sentences", *inputs, "--presplit", "--encoder", "none", "-o", output)
    report("days-unaligned", seconds=spent, nltk_seconds=peer, times_nltk=peer / spent)


def project_small(options):
    """`project` on PUD's 1,000 tuples."""
    lines = [" ".join(s.form) for code in ("de", "en", "fr") for s in read_conllu(pud(options, code))]
    sources = [part for code in ("de", "en") for part in ("-s", f"{code}={pud(options, code)}")]
    spent = command(
        "project", *sources, "-t", bare(options, "fr"), "-o", options.scratch / "out", "--encoder", options.encoder
    )
    report("1,000 tuples", seconds=spent, encoder_passes=spent / encoder_pass(options, lines))


def kept_states(options):
    """`project` on those tuples twice, the second time from the states that the first has kept."""
    sources = [part for code in ("de", "en") for part in ("-s", f"{code}={pud(options, code)}")]
    inputs, outputs = [*sources, "-t", bare(options, "fr")], [options.scratch / name for name in ("first", "again")]
    encoder = encoder_folder(options.encoder)  # found first, since $XDG_CACHE_HOME moves the downloads too
    for method in ("consensus", "learn"):
        with TemporaryDirectory() as cache, patch.dict(os.environ, XDG_CACHE_HOME=cache, TRIGPOINT_KEEP_STATES="1"):
            first, again = (
                command("project", *inputs, "-o", path, "--method", method, "--encoder", encoder) for path in outputs
            )
            megabytes = sum(path.stat().st_size for path in Path(cache).rglob("*")) >> 20
        report(method, first=first, again=again, megabytes=megabytes, same_output=filecmp.cmp(*outputs, shallow=False))


def project_large(options):
    """`project` on 20,000 Europarl tuples, whose sources a small model parses first."""
    languages, model = ["de", "en", "fr"], options.scratch / "model"
    rows = list(
        zip(*(read_lines(options.data / f"europarl/de-en-fr/comtrans.{code}.gz") for code in languages), strict=True)
    )[:20_000]
    *texts, target = as_inputs(options, languages, rows)
    trigpoint.train([f"{code}={pud(options, code)}" for code in languages[:2]], model, epochs=5, encoder=None)
    sources = []
    for code, text in zip(languages, texts, strict=False):
        trigpoint.annotate(model, text, options.scratch / f"{code}.conllu", pretokenized=True)
        sources += ["-s", f"{code}={options.scratch / code}.conllu"]
    spent = command(
        "project", *sources, "-t", target, "--pretokenized", "-o", options.scratch / "out", "--encoder", options.encoder
    )
    report(
        "20,000 tuples",
        seconds=spent,
        encoder_passes=spent / encoder_pass(options, [line for side in zip(*rows, strict=True) for line in side]),
    )


def bootstrap_pass(options):
    """One encoder pass over 5,012 Europarl tuples in four languages, to set beside the time of `treebank bootstrap`."""
    rows = europarl(options, ["en", "fr", "de", "es"])[:5_012]
    report(
        "one encoder pass", seconds=encoder_pass(options, [line for side in zip(*rows, strict=True) for line in side])
    )


ALL = (
    encoder_alignment,
    encoder_throughput,
    sentence_alignment,
    project_small,
    kept_states,
    project_large,
    bootstrap_pass,
)

if __name__ == "__main__":
    main(*ALL)
