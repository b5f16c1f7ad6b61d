import shutil
from contextlib import ExitStack, closing
from functools import partial

import pytest
from support import SAMPLE, write, write_lines

import trigpoint
from trigpoint.api.search import opened
from trigpoint.workbench.desk import Desk
from trigpoint.workbench.fields import Fields
from trigpoint.workbench.server import listening, serving


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def lean(tmp_path):
    """Two bare tuples, with their word links beside them."""
    write_lines(tmp_path / "a.lean.de.links", ["0-3 1-1 2-0 3-2 4-4", "0-0 1-1"])
    text = (
        "# id = 1\nen\tWe saw it yesterday .\nde\tGestern sahen wir es .\n\n# id = 2\nen\tI sleep\nde\tIch schlafe\n\n"
    )
    return write(tmp_path / "a.lean", text)


@pytest.fixture(scope="session")
def projection(tmp_path_factory):
    folder = shutil.copytree(SAMPLE, tmp_path_factory.mktemp("projection"), dirs_exist_ok=True)
    sources = [f"{language}={folder / language}.conllu" for language in ("de", "en")]
    target, output = f"nl={folder / 'nl.txt'}", folder / "out.conllu"
    trigpoint.project(sources, target, output, method="vote", encoder=None, save_links=True)
    return folder


@pytest.fixture
def projected(projection, tmp_path):
    """The sample, projected onto Dutch as `out.conllu`, with its word links beside it."""
    shutil.copytree(projection, tmp_path, dirs_exist_ok=True)
    return ["de=de.conllu", "en=en.conllu", "nl=out.conllu"]


@pytest.fixture
def stack():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def desk_for(stack):
    def desk_for(*files, **options):
        return stack.enter_context(closing(Desk(partial(opened, list(map(str, files))), **options)))

    return desk_for


@pytest.fixture
def serve(stack, desk_for):
    """Serve some files, and give the address."""

    def serve(*files, **options):
        return stack.enter_context(serving(desk_for(*files, **options), stack.enter_context(listening(0))))[0]

    return serve


@pytest.fixture
def edit():
    """Make an edit on a row as it is now, and give the new view."""

    def edit(desk, action, row=0, **fields):
        with desk.lock:
            version = desk.view(Fields({"row": row}))["version"]
            return desk.edit(Fields({"row": row, "version": version, "action": action} | fields))

    return edit
