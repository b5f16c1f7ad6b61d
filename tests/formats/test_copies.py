import sys
from pathlib import Path

import pytest
from support import SAMPLE

from trigpoint import TrigpointError
from trigpoint.formats import copies
from trigpoint.formats.inputs import Input, open_corpus

ANALYSED = [Input(code, SAMPLE / f"{code}.conllu") for code in ("de", "en")]


@pytest.fixture(autouse=True)
def any_size_is_worth_a_process(monkeypatch):
    monkeypatch.setattr(copies, "_WORTH_A_PROCESS", 0)


def digest(target, folder, workers):
    with open_corpus([Input("nl", target), *ANALYSED], folder / "out", workers=workers) as corpus:
        return corpus.shard().digest()


def test_other_processes_give_the_same_rows_and_warnings(tmp_path, caplog):
    target = tmp_path / "nl.txt"
    target.write_bytes(f"Eén café.\n{(SAMPLE / 'nl.txt').read_text('utf-8').partition('\n')[2]}".encode("cp1252"))
    expected, messages = digest(target, tmp_path, 1), caplog.messages
    caplog.clear()
    with pytest.MonkeyPatch.context() as here:
        here.delattr(copies, "_copy")
        assert digest(target, tmp_path, 2) == expected
    assert caplog.messages == messages and "Latin-1" in messages[0]
    assert list(tmp_path.iterdir()) == [target]


def test_a_fault_keeps_its_file_and_line(tmp_path):
    (target := tmp_path / "nl.txt").write_text("Goed.\n" + "a " * 600_000)
    with pytest.raises(TrigpointError, match=r"nl\.txt, line 2: .*limit") as raised:
        digest(target, tmp_path, 2)
    assert (raised.value.path, raised.value.line) == (target, 2)


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/fd")
def test_a_file_that_only_this_process_has_open(tmp_path):
    with (SAMPLE / "nl.txt").open() as file:
        found = digest(Path(f"/dev/fd/{file.fileno()}"), tmp_path, 2)
    assert found == digest(SAMPLE / "nl.txt", tmp_path, 1)
