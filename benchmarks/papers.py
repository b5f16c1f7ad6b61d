"""The two papers' experiments, on the nearest public data."""

import os
import time

from common import as_inputs, europarl, main, pud, report

import trigpoint


def _expert(options, language, *names):
    """A parser trained on treebank files that no test reads."""
    files = [f"{language}={next(options.data.glob(f'ud/*/{name}*'))}" for name in names]
    trigpoint.train(files, folder := options.scratch / f"expert-{language}", encoder=options.encoder)
    return folder


def _tables(options, name, sources, **settings):
    lines = [f"{key} = {value if isinstance(value, int) else repr(str(value))}" for key, value in settings.items()]
    lines += [
        f"encoder = {options.encoder!r}",
        "[sources]",
        *(f"{code} = {str(path)!r}" for code, path in sources.items()),
    ]
    (path := options.scratch / f"{name}.toml").write_text("\n".join(lines))
    start = time.perf_counter()
    print(*trigpoint.experiment(path, f"{name}.html"), sep="\n\n")
    report(name, seconds=time.perf_counter() - start)


def europarl_tables(options):
    """German and English, parsed by spaCy, to Dutch on 4,000 Europarl rows. Set TRIGPOINT_SPACY_MODELS."""
    *texts, target = as_inputs(options, ["de", "en", "nl"], europarl(options, ["de", "en", "nl"])[:4_000])
    models = [
        f"{name[:2]}={os.environ['TRIGPOINT_SPACY_MODELS']}/{name}" for name in ("de_core_news_sm", "en_core_web_sm")
    ]
    output = options.scratch / "nl.conllu"
    trigpoint.project(texts, target, output, parsers=models, method="consensus", save_links=True, encoder=None)
    expert = _expert(options, "nl", "nl_alpino-ud-dev", "nl_lassysmall-ud-dev")
    sources, gold = (
        {code: f"{output}.{code}.conllu" for code in ("de", "en")},
        next(options.data.glob("ud/nl_alpino/*test*")),
    )
    _tables(options, "europarl", sources, language="nl", target=target[3:], expert=expert, gold=gold)


def pud_tables(options):
    """Gold German and English PUD trees to Swedish, tested on every fifth row, in 15 runs."""
    expert = _expert(options, "sv", "sv_talbanken-ud-dev", "sv_talbanken-ud-test")
    sources = {code: pud(options, code) for code in ("de", "en")}
    _tables(options, "pud", sources, language="sv", target=pud(options, "sv"), expert=expert, runs=15)


def lean_studies(options):
    """Study A and Figure 3 without an encoder, on brackets derived from English and German PUD."""
    treebank = options.scratch / "pud.lean"
    trigpoint.link_phrases([f"{code}={pud(options, code)}" for code in ("en", "de")], treebank, encoder=options.encoder)
    texts = as_inputs(options, ["en", "de"], europarl(options, ["en", "de"])[:4_600])
    tables = trigpoint.treebank_experiment(
        treebank, texts, "lean.json", seed_tuples=188, cycles=1, pretokenized=True, encoder=None
    )
    print(*tables, sep="\n\n")


if __name__ == "__main__":
    main(europarl_tables, pud_tables, lean_studies)
