import subprocess
import sys

import pytest
from support import SAMPLE, write


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("align a=two.txt b=three.txt -o out", "two.txt has 2 rows but three.txt has 3"),
        ("align a=two.txt b=absent.txt -o out", "absent.txt: cannot be read"),
        ("align two.txt two.txt -o out", "expected LANG=FILE"),
        ("align a=two.txt b=page.txt -o out", "page.txt, line 1: expected plain text, but this is markup"),
        ("align a=two.txt b=two.txt -o two.txt", "would be overwritten"),
        ("align a=two.txt b=two.txt -o absent/out", "cannot be written"),
        ("align a=two.txt b=two.txt -o out --workers 0", "at least 1"),
        ("align a=two.txt b=two.txt -o out --save-model .", "holds something other than a model"),
        ("align a=two.txt b=two.txt -o out --colour", "--colour"),
        ("project -s a=two.txt -t b=two.txt -o out", "has no annotation to project"),
        ("project -s a=en.conllu -t b=two.txt -o out", "two.txt has 2 rows"),
        ("project -s a=en.conllu -t b=en.conllu -o out --agree 2", "--agree"),
        ("train a=two.txt -o out", "no trees, tags or Arg marks"),
        ("annotate . a=two.txt -o out", "not a model folder"),
        ("evaluate en.conllu de.conllu", "de.conllu, line 1: has '"),
        ("evaluate one.links zero.links", "looks 1-based"),
    ],
)
def test_bad_input_gets_one_message_and_changes_nothing(run, tmp_path, monkeypatch, command, message):
    monkeypatch.chdir(tmp_path)
    files = {"two.txt": "a\nb\n", "three.txt": "a\nb\nc\n", "page.txt": "<html>\n</html>\n"}
    files |= {"one.links": "1-1\n", "zero.links": "0-0\n"}
    files |= {name: (SAMPLE / name).read_text(encoding="utf-8") for name in ("de.conllu", "en.conllu")}
    for name, text in files.items():
        write(tmp_path / name, text)
    status, stdout, stderr = run(*command.split())
    assert status and not stdout and message in stderr and stderr.count("\n") == 1
    assert {path.name: path.read_text(encoding="utf-8") for path in tmp_path.iterdir()} == files


@pytest.mark.parametrize(
    ("arguments", "heavy"),
    [
        (["--help"], {"torch", "numba", "numpy"}),
        (["demo", "--method", "consensus"], {"torch", "transformers", "huggingface_hub"}),
    ],
)
def test_heavy_libraries_are_loaded_only_when_needed(arguments, heavy):
    code = f"import sys, trigpoint.cli; assert trigpoint.cli.main({arguments}) == 0; print(*sys.modules)"
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert not heavy & set(result.stdout.splitlines()[-1].split())


def test_a_command_exits_quietly_with_torchs_compiler_loaded():
    code = "import trigpoint.cli, torch._dynamo; trigpoint.cli.main(['--version'])"  # as transformers loads it
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stderr == ""


def test_corrections_are_neither_overwritten_nor_missed(run, tmp_path):
    output = write(tmp_path / "out.conllu", "# checked = yes\n" + (SAMPLE / "nl.conllu").read_text(encoding="utf-8"))
    command = [
        "project",
        "-s",
        f"en={SAMPLE}/en.conllu",
        "-t",
        f"nl={SAMPLE}/nl.txt",
        "--method",
        "vote",
        "--encoder",
        "none",
    ]
    assert "1 checked sentences that would be lost" in run(*command, "-o", output)[2]
    assert (
        run(*command, "-o", output, "--corrected", write(tmp_path / "fixes.conllu", output.read_text("utf-8")))[0] == 0
    )
    mistyped = write(tmp_path / "mistyped.conllu", "# checked = yes\n1\tJa\t_\n")
    assert "would be lost" in run(*command, "-o", mistyped)[2]
    write(tmp_path / "out.conllu.journal", "{}\n")
    assert "still in out.conllu.journal" in run("train", f"nl={output}", "-o", tmp_path / "model")[2]
