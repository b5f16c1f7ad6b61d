"""The sharded path, on a corpus that counts as large because the limits are lowered."""

import os
import resource
import signal
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import pytest
from support import SAMPLE, SOURCES, TARGET, invented_bitext, sample, write, write_lines

import trigpoint
from trigpoint.api import align, treebank_job
from trigpoint.corpus.tokens import Tokens
from trigpoint.formats import spool
from trigpoint.formats.conllu import read_conllu, write_conllu
from trigpoint.formats.link_files import read_links_between
from trigpoint.formats.pharaoh import format_pharaoh
from trigpoint.models.parser import Parser
from trigpoint.projection import projector

COPIES = 30
SMALL_LIMITS = "from trigpoint.formats import spool; spool.WHOLE_ROWS, spool.SHARD_ROWS = 50, 100"
COPIED_IN_PROCESSES = "from trigpoint.formats import copies; copies._WORTH_A_PROCESS = 0"


@pytest.fixture(autouse=True)
def small_limits(monkeypatch):
    monkeypatch.setattr(spool, "WHOLE_ROWS", 50)
    monkeypatch.setattr(spool, "SHARD_ROWS", 100)


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus")
    for code in ("de", "en", "nl"):
        write_conllu(folder / f"{code}.conllu", [replace(s, comments=()) for s in sample(code)] * COPIES)
    write(folder / "nl.txt", (SAMPLE / "nl.txt").read_text(encoding="utf-8") * COPIES)
    return folder


def arguments(corpus, output, *more):
    sources = ["-s", f"de={corpus}/de.conllu", "-s", f"en={corpus}/en.conllu", "-t", f"nl={corpus}/nl.txt"]
    return ["project", *sources, "-o", str(output), "--method", "consensus", "--encoder", "none", *more]


def started(command, **options):
    script = f"{SMALL_LIMITS}; {COPIED_IN_PROCESSES}; from trigpoint.cli import main; raise SystemExit(main())"
    return subprocess.Popen([sys.executable, "-c", script, *command], stderr=subprocess.PIPE, text=True, **options)


def wait_for_shards(output, process, count=2):
    while len(list(output.parent.glob(f".{output.name}.unfinished/*.shard"))) < count:
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.005)


@pytest.fixture(scope="module")
def uninterrupted(corpus):
    assert started(arguments(corpus, corpus / "out.conllu", "--workers", "1")).wait() == 0
    assert trigpoint.evaluate(corpus / "nl.conllu", corpus / "out.conllu")["P"] > 80
    return (corpus / "out.conllu").read_bytes()


def test_workers_change_nothing(run, corpus, uninterrupted, tmp_path):
    status, _, stderr = run(*arguments(corpus, tmp_path / "out", "--workers", "2", "--save-links"))
    assert status == 0 and "3,000 rows" in stderr and (tmp_path / "out").read_bytes() == uninterrupted
    assert sorted(path.name for path in tmp_path.iterdir()) == ["out", "out.de.links", "out.en.links"]
    links = [part for code in ("de", "en") for part in ("--links", f"{code}={tmp_path}/out.{code}.links")]
    again = [part.replace("nl.txt", "out.conllu") for part in arguments(corpus, tmp_path / "again.conllu", *links)]
    assert run(*again, "--workers", "1")[0] == 0
    assert trigpoint.evaluate(corpus / "nl.conllu", tmp_path / "again.conllu")["F"] > 50


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_an_interrupted_run_harms_nothing_and_resumes(run, corpus, uninterrupted, tmp_path, how):
    output = write(tmp_path / "out", "earlier")
    process = started(arguments(corpus, output, "--workers", "2"))
    wait_for_shards(output, process)
    process.send_signal(how)
    stderr = process.communicate()[1]
    assert "Traceback" not in stderr and output.read_text() == "earlier"
    assert ("interrupted; no partial output" in stderr) == (how == signal.SIGINT)
    status, _, stderr = run(*arguments(corpus, output, "--workers", "1"))
    assert status == 0 and "taken from an interrupted run" in stderr and output.read_bytes() == uninterrupted


@pytest.mark.parametrize(
    ("room", "workers", "cause"),
    [
        (1_000, 1, "cannot be written"),
        (1_000_000, 1, "cannot be written"),
        (100_000, 2, "cannot hold a working copy"),
    ],
)
def test_a_full_disk_harms_nothing(run, corpus, uninterrupted, tmp_path, room, workers, cause):
    command = arguments(corpus, output := write(tmp_path / "out", "earlier"), "--workers", str(workers))
    process = started(command, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)))
    stderr = process.communicate()[1]
    assert process.returncode == 1 and cause in stderr and "Traceback" not in stderr and output.read_text() == "earlier"
    assert run(*command)[0] == 0 and output.read_bytes() == uninterrupted


def test_only_unchanged_shards_are_reused(tmp_path, caplog):
    caplog.set_level("INFO")
    trigpoint.train(SOURCES, model := tmp_path / "model", encoder=None, epochs=1)
    lines, output = [s.comment("text") for s in sample("de")] * 4, tmp_path / "out.conllu"

    def annotate(last, **options):
        text = f"de={write_lines(tmp_path / 'de.txt', [*lines, last])}"
        return trigpoint.annotate(model, text, output, workers=1, **options)

    for options, reused in (({}, True), ({"presplit": True}, False)):
        with pytest.raises(trigpoint.TrigpointError, match="line 401: a token is longer"):
            annotate("a" * 3_000)
        lines[150] += " Ja."
        caplog.clear()
        sentences = annotate("Gut.", **options)
        assert ("2 of 4 shards were taken" in caplog.text) == reused
        assert " ".join(s.comment("text") for s in sentences) == " ".join([*lines, "Gut."])


def test_a_cluster_gives_the_same_output_though_a_worker_dies(corpus, uninterrupted, tmp_path):
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None, processes=True) as cluster:
        address, dask = cluster.scheduler_address, Path(sys.executable).with_name("dask")
        command = [dask, "worker", address, "--nthreads", "1", "--no-nanny", "--no-dashboard", "--host", "127.0.0.1"]
        workers = [subprocess.Popen(command, stderr=subprocess.DEVNULL, cwd=tmp_path) for _ in range(2)]
        try:
            cluster.wait_for_workers(2)
            process = started(arguments(corpus, output := tmp_path / "out", "--scheduler", address))
            wait_for_shards(output, process, 4)
            os.kill(workers[0].pid, signal.SIGKILL)
            assert process.wait() == 0, process.stderr.read()
        finally:
            for worker in workers:
                worker.kill()
    assert output.read_bytes() == uninterrupted


@pytest.mark.parametrize(("vast", "networks"), [(100, 2), (99, 1)])
def test_learning_in_shards(tmp_path, monkeypatch, vast, networks):
    monkeypatch.setattr(projector, "_VAST_ROWS", vast)
    monkeypatch.setattr(spool, "SHARD_ROWS", 40)
    result = trigpoint.project(
        SOURCES, TARGET, tmp_path / "out.conllu", encoder=None, save_model=tmp_path / "model", workers=1
    )
    assert list(result.sentences) == list(read_conllu(tmp_path / "out.conllu")) and result.summary.rows == 100
    assert trigpoint.evaluate(SAMPLE / "nl.conllu", tmp_path / "out.conllu")["F"] > 70
    assert len(trigpoint.annotate(tmp_path / "model", TARGET, workers=1)) == 100
    parser = Parser.load(tmp_path / "model")
    assert (len(parser.ensemble.members), parser.narrow) == (networks, networks == 1)


def test_alignment_in_shards_finds_a_slip(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(align, "WHOLE_ROWS", 50)
    first, second, expected = invented_bitext(500)
    second[320:360] = [*second[321:360], second[320]]
    inputs = [f"a={write_lines(tmp_path / 'a', first)}", f"b={write_lines(tmp_path / 'b', second)}"]
    gold = write_lines(tmp_path / "gold", (" ".join(f"{i}-{j}" for i, j in row) for row in expected[:100]))
    links = trigpoint.align(inputs, pretokenized=True, encoder=None, gold=gold, workers=1)
    assert "in 40 rows, which get no links: rows 32" in caplog.text and not links.pairs(340)
    assert sum(links.pairs(row) == own for row, own in enumerate(expected)) > 430


@pytest.mark.parametrize("name", ["out.wa", "out.A3.final"])
def test_links_that_number_their_rows_are_written_shard_by_shard(tmp_path, monkeypatch, name):
    monkeypatch.setattr(align, "WHOLE_ROWS", 50)
    first, second, _ = invented_bitext(300)
    inputs = [f"a={write_lines(tmp_path / 'a', first)}", f"b={write_lines(tmp_path / 'b', second)}"]
    for output in (name, "out.links"):
        trigpoint.align(inputs, tmp_path / output, pretokenized=True, encoder=None, workers=1)
    texts = (Tokens.of(line.split() for line in lines) for lines in (first, second))
    assert format_pharaoh(read_links_between(tmp_path / name, *texts)) == (tmp_path / "out.links").read_text()


@pytest.mark.parametrize("method", ["consensus", "vote"])
def test_shards_that_a_text_lacks_altogether(tmp_path, method):
    lines = [sentence.comment("text") for sentence in sample("nl")]
    numbered = (replace(s, comments=(f"# sent_id = {n}",)) for n, s in enumerate(sample("en") * 2, 1))
    write_conllu(tmp_path / "en.conllu", reversed(list(numbered)))
    target = write_lines(tmp_path / "nl.txt", [""] * 100 + lines * 2)
    result = trigpoint.project([f"en={tmp_path}/en.conllu"], f"nl={target}", method=method, encoder=None, workers=1)
    assert [sentence.sent_id for sentence in result.sentences] == [str(n) for n in range(101, 301)]
    assert result.summary.empty_rows == 100
    assert sum(s.has_marks for s in result.sentences[:100]) > 80 and not any(
        s.has_marks for s in result.sentences[100:]
    )


def test_empty_files(run, tmp_path):
    text, trees = write(tmp_path / "a.txt", ""), write(tmp_path / "a.conllu", "")
    assert run("align", f"a={text}", f"b={trees}", "-o", tmp_path / "out", "--encoder", "none")[0] == 0
    assert (tmp_path / "out").read_text() == ""
    assert "no annotation" in run("project", "-s", f"a={trees}", "-t", f"b={text}", "-o", tmp_path / "out")[2]
    assert (
        "no two languages"
        in run("align-sentences", f"a={text}", f"b={text}", "-o", tmp_path / "x", "--encoder", "none")[2]
    )


def test_a_treebank_is_linked_and_extended_in_batches_that_resume(tmp_path, monkeypatch, caplog):
    caplog.set_level("INFO")
    monkeypatch.setattr(spool, "SHARD_ROWS", 30)
    linked = trigpoint.link_phrases(SOURCES, tmp_path / "two.lean", encoder=None)
    assert [own.trees["de"].words for own in linked] == [sentence.form for sentence in sample("de")]
    assert sum(len(own.trees["de"].phrases.keys() & own.trees["en"].phrases) > 1 for own in linked) > 80
    lines = [sentence.comment("text") for sentence in sample("nl")]

    def interrupt(_):
        raise KeyboardInterrupt

    def extend(lines, name):
        text = f"nl={write_lines(tmp_path / 'nl.txt', lines)}"
        return trigpoint.extend_treebank(tmp_path / "two.lean", text, tmp_path / name, encoder=None)

    with pytest.raises(trigpoint.TrigpointError, match=r"two.lean has 100 rows but .*nl.txt has 98"):
        extend(lines[:-2], "three.lean")
    assert not list(tmp_path.glob(".*/*.shard"))
    results = iter([treebank_job.as_result] * 2)
    with monkeypatch.context() as cut_short, pytest.raises(KeyboardInterrupt):
        cut_short.setattr(treebank_job, "as_result", lambda tuples: next(results, interrupt)(tuples))
        extend(lines, "three.lean")
    assert not (tmp_path / "three.lean").exists()
    extended = extend(lines, "three.lean")
    assert "2 of 3 shards were taken" in caplog.text and list(extended) == list(extend(lines, "again.lean"))
    assert [own.trees["de"] for own in extended] == [own.trees["de"] for own in linked]
    assert sum(len(own.trees["nl"].brackets) > 1 for own in extended) > 80


def test_a_treebank_is_labelled_in_batches_from_parses_in_any_order(tmp_path, monkeypatch, caplog):
    trigpoint.convert(SOURCES, tmp_path / "two.lean")
    write_conllu(tmp_path / "en.conllu", sample("en")[:0:-1])
    batched = trigpoint.label_treebank(tmp_path / "two.lean", f"en={tmp_path / 'en.conllu'}", tmp_path / "a.lean")
    assert "lacks the words of 1 tuples, which get no labels (first: line 1)" in caplog.text
    assert ["/root" in "".join(own.trees["en"].labels.values()) for own in batched] == [False] + [True] * 99
    monkeypatch.setattr(spool, "WHOLE_ROWS", 100)
    assert list(batched) == trigpoint.label_treebank(tmp_path / "two.lean", f"en={tmp_path / 'en.conllu'}")
