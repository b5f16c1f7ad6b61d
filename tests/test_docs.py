import re
import shlex
import shutil
from pathlib import Path

import pytest
from support import SAMPLE

PAGES = {
    path.name: path.read_text(encoding="utf-8") for path in sorted((Path(__file__).parents[1] / "docs").glob("*.md"))
}
EXAMPLES = {name: re.findall(r"```(console|python)\n(.*?)```", text, re.DOTALL) for name, text in PAGES.items()}


@pytest.mark.parametrize("page", [name for name, examples in EXAMPLES.items() if examples])
def test_the_examples_run_on_the_sample(run, tmp_path, monkeypatch, page):
    shutil.copytree(SAMPLE, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    for kind, example in EXAMPLES[page]:
        if kind == "python":
            exec(example, {})
            continue
        for line in example.splitlines():
            status, _, stderr = run(*shlex.split(line)[1:])
            assert status == 0, stderr
