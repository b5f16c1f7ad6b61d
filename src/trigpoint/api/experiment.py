"""Rerunning the 2008 paper's experiments."""

import json
from dataclasses import asdict, replace
from importlib.metadata import version
from itertools import chain
from pathlib import Path

from trigpoint.alignment.aligner import Aligner
from trigpoint.alignment.slips import report_slips
from trigpoint.api.settings import File, require_seed
from trigpoint.corpus.choices import FeatureSet
from trigpoint.corpus.errors import TrigpointError
from trigpoint.corpus.parallel import join
from trigpoint.corpus.rows import merged
from trigpoint.corpus.schemes import UD, scheme_of
from trigpoint.corpus.sentence import Sentence
from trigpoint.execution.shards import worker_count
from trigpoint.experiments.projection import CONSENSUS, EXPERT, Study, paper_tables
from trigpoint.experiments.report import format_report
from trigpoint.experiments.settings import Settings
from trigpoint.experiments.tables import Table
from trigpoint.formats.files import require_writable, write_chunks
from trigpoint.formats.inputs import Input
from trigpoint.models.encoder_files import encoder_name
from trigpoint.models.pipelines import saved_parser
from trigpoint.models.states import ALIGNMENT_DEPTH, load_encoder
from trigpoint.projection import raw
from trigpoint.projection.evidence import Evidence
from trigpoint.projection.layers import with_raw_arguments
from trigpoint.projection.plausibility import UsualTags, head_links
from trigpoint.projection.points import Points
from trigpoint.projection.source_features import with_source_features
from trigpoint.projection.sources import Source

_MARKS = replace(UD, reads_marks=True)
_TESTED = 5  # every so many rows of a parallel treebank


def experiment(settings: File, output: File, *, workers: int | None = None) -> list[Table]:
    """Rerun Tables 1 to 5 as a TOML file describes. The report goes to `output` as HTML, and beside it as JSON."""
    own, page, threads = Settings.read(Path(settings)), Path(output), worker_count(workers)
    require_seed(own.seed)
    for path in (page, data := page.with_name(f"{page.name.removesuffix('.html')}.json")):
        require_writable(path, [Path(settings), own.target, *own.sources.values(), *filter(None, [own.gold])])
    study = _study(own, threads)
    tables, signature = (
        paper_tables(study, list(own.sources), own.large, own.small),
        own.signature(version("trigpoint")),
    )
    runs = {str(system): figures for system, figures in study.results.items()}
    contents = {
        "signature": signature,
        "tables": list(map(asdict, tables)),
        "runs": {n: r.tolist() for n, r in runs.items()},
    }
    write_chunks(data, [json.dumps(contents), "\n"])
    write_chunks(page, format_report(signature, tables, runs))
    return tables


def _study(settings: Settings, workers: int) -> Study:
    """The target's own annotation is set aside first; the expert's tags are all that classifiers see of it."""
    language = settings.language
    target, *sides = join(
        [Input(code, path).read() for code, path in [(language, settings.target), *settings.sources.items()]]
    )
    reference = Input(language, settings.gold).read() if settings.gold else target.text
    if not any(sentence.has_heads or sentence.has_marks for sentence in reference.sentences):
        raise TrigpointError(
            "has no trees or arguments to test on; name a treebank under the key 'gold'", reference.path
        )
    rows = [row for row, own in enumerate(target.rows) if own]
    bare = replace(target, rows=[tuple(Sentence.of(merged(own).form) for _ in own[:1]) for own in target.rows])
    expert = saved_parser(settings.expert, language, workers)
    parsed = expert([bare.rows[row][0] for row in rows])
    encoder = load_encoder(encoder_name(settings.encoder), (ALIGNMENT_DEPTH,), workers)
    aligner = Aligner([language, *settings.sources], settings.seed)
    evidence = Evidence.gather(bare, list(map(Source.of, sides)), {}, aligner, encoder, learns=False, workers=workers)
    for number, slips in enumerate(evidence.slips):
        if not evidence.sources[number].has_syntax:
            raise TrigpointError("has only spans; a source needs trees or Arg marks here", sides[number].text.path)
        report_slips(slips, target.text.path, sides[number].text.path)
    ballots, annotations = head_links(evidence, UsualTags.of(evidence), hard=True).ballots(), {EXPERT: parsed}
    for name, chosen in [
        *((code, [ballots[n]]) for n, code in enumerate(settings.sources)),
        (CONSENSUS, [*ballots.values()]),
    ]:
        annotations[name] = list(chain(*with_raw_arguments(bare.rows, raw.consensus(chosen, len(chosen)))))
    seen = [with_source_features((_tags_only(own),), evidence, row)[0] for row, own in zip(rows, parsed, strict=True)]
    kinds: list[FeatureSet] = ["target", "surface"]
    if settings.gold:
        gold = [sentence for sentence in reference.sentences if len(sentence)]
        tested = {EXPERT: expert([Sentence.of(s.form) for s in gold])}
        test = Points.of(list(map(_tags_only, tested[EXPERT])), gold)
    else:
        gold, kinds = [merged(target.rows[row]) for row in rows[::_TESTED]], [*kinds, "sources"]
        tested, test = {name: own[::_TESTED] for name, own in annotations.items()}, Points.of(seen[::_TESTED], gold)
        for own in (seen, *annotations.values()):
            del own[::_TESTED]
    pool = Points.of(seen)
    if not len(pool) or not len(test):
        raise TrigpointError("has no words tagged VERB", reference.path if len(pool) else settings.target)
    sources = list(settings.sources)
    return Study(
        pool,
        test,
        {name: pool.lessons(own, pool.labels(own, _MARKS)) for name, own in annotations.items()},
        test.labels(gold, scheme_of(reference)),
        {name: test.labels(own, _MARKS) for name, own in tested.items()},
        {
            kind: (pool.features(kind, language, sources)[1], test.features(kind, language, sources)[1])
            for kind in kinds
        },
        settings.runs,
        settings.seed,
        workers,
    )


def _tags_only(sentence: Sentence) -> Sentence:
    return replace(Sentence.of(sentence.form), upos=sentence.upos)
