import errno
import gzip
import os
import re
import subprocess
import sys
import time
from urllib.parse import urlsplit

import httpx
import pytest
from support import write

import trigpoint
from trigpoint import TrigpointError
from trigpoint.search.journal import journal_of
from trigpoint.workbench import saving
from trigpoint.workbench.fields import Fields
from trigpoint.workbench.server import listening

FIRST_WORD = {"language": "en", "start": 0, "end": 1}


@pytest.fixture
def large_files(monkeypatch):
    """Every file is treated as large, and is not rewritten before the desk closes."""
    monkeypatch.setattr(saving, "SMALL_FILE", 0)
    monkeypatch.setattr(saving, "_LEAST_PAUSE", 3600)


def test_only_its_own_page_is_answered(serve, lean):
    address = serve(lean)
    assert urlsplit(address).hostname == "127.0.0.1"
    with httpx.Client(base_url=address, trust_env=False) as client:
        assert "default-src 'none'" in client.get("/").headers["content-security-policy"]
        assert client.post("/api/describe", json={}, headers={"origin": address[:-1]}).status_code == 200
        for headers in (
            {"host": "other.example"},
            {"host": "localhost.other.example"},
            {"origin": "http://other.example"},
            {"origin": "null"},
            {"sec-fetch-site": "same-site"},
            {"content-type": "text/plain"},
        ):
            assert client.post("/api/describe", json={}, headers=headers).status_code == 403
        assert client.get("/hits.csv", headers={"sec-fetch-site": "cross-site"}).status_code == 403
        for path in ("/a.lean", "/%2e%2e/app.py", f"/{lean}"):
            assert client.get(path).status_code == 404
        for body in ("[", "[]", '{"row": 9}', '{"row": "0"}', '{"row": 0, "hidden": ["en", "de"]}'):
            answer = client.post("/api/view", content=body, headers={"content-type": "application/json"})
            assert answer.status_code == 400 and answer.json()["message"]


def test_a_port_in_use_gets_one_message(run, lean):
    with listening(0) as taken:
        status, _, stderr = run("open", lean, "--port", taken.getsockname()[1], "--no-browser")
    assert status == 1 and "cannot be used" in stderr and stderr.count("\n") == 1


@pytest.mark.parametrize("ending", ["kill", "terminate"])
def test_an_acknowledged_edit_survives(desk_for, lean, ending):
    code = (
        "import sys, trigpoint.cli, trigpoint.workbench.saving as s; s.SMALL_FILE, s._LEAST_PAUSE = 0, 3600; "
        "sys.exit(trigpoint.cli.main(['open', 'a.lean', '--no-browser']))"
    )
    with subprocess.Popen([sys.executable, "-c", code], stderr=subprocess.PIPE, text=True) as server:
        try:
            address = re.search(r"http\S+", server.stderr.readline())[0]
            with httpx.Client(base_url=f"{address}api/", trust_env=False, timeout=None) as client:
                version = client.post("view", json={"row": 0}).json()["version"]
                fields = {"row": 0, "version": version, "action": "bracket"} | FIRST_WORD
                client.post("edit", json=fields).raise_for_status()
        finally:
            getattr(server, ending)()
        assert server.stderr.read() == ""
    if ending == "kill":
        assert "[" not in lean.read_text() and 'class="bracket"' in trigpoint.draw(["a.lean"]).svg
        desk_for(lean)
    assert "[1 We ]" in lean.read_text() and not journal_of(lean).exists()


def test_a_large_file_is_rewritten_in_the_background(desk_for, edit, lean, monkeypatch, tmp_path):
    monkeypatch.setattr(saving, "SMALL_FILE", 0)
    monkeypatch.setattr(saving, "_LEAST_PAUSE", 0)
    (path := tmp_path / "b.lean.gz").write_bytes(gzip.compress(lean.read_bytes()))
    path.chmod(0o640)
    desk = desk_for(path, "de=a.lean.de.links")
    for start in range(5):
        edit(desk, "bracket", language="en", start=start, end=start + 1)
    deadline = time.monotonic() + 120
    while journal_of(path).exists() and time.monotonic() < deadline:
        time.sleep(0.01)
    assert gzip.decompress(path.read_bytes()).count(b"[") == 5 and path.stat().st_mode & 0o777 == 0o640


def test_waiting_edits_never_overwrite_a_change_on_disk(desk_for, edit, lean, large_files, tmp_path):
    desk = desk_for(lean)
    for row in (0, 1):
        edit(desk, "bracket", row, **FIRST_WORD)
    write(lean, lean.read_text().replace("saw", "noticed"))
    with pytest.raises(saving.StaleFile):
        edit(desk, "check")
    (notice,) = desk.reload(Fields({}))["notices"]
    assert "a.lean.conflicts" in notice and "[1 We ] saw" in (tmp_path / "a.lean.conflicts").read_text()
    assert "We noticed" in lean.read_text() and "[1 I ] sleep" in lean.read_text()


def test_a_second_workbench_waits_for_the_first(desk_for, edit, lean, large_files):
    first, second = desk_for(lean), desk_for(lean)
    edit(first, "bracket", **FIRST_WORD)
    with pytest.raises(saving.Conflict, match="another `trigpoint open`"):
        edit(second, "check")
    first.close()
    with pytest.raises(saving.StaleFile):
        edit(second, "check")


def test_a_full_disk_refuses_the_edit_and_keeps_the_earlier_ones(desk_for, edit, lean, large_files, monkeypatch):
    def fail(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    edit(desk := desk_for(lean), "bracket", **FIRST_WORD)
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fail)
        with pytest.raises(TrigpointError, match="No space left"):
            edit(desk, "bracket", 1, **FIRST_WORD)
        desk.close()
    desk_for(lean)
    assert lean.read_text().count("[") == 1
