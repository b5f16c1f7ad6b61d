import os
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from support import SAMPLE, SOURCES, sample, write

import trigpoint
from trigpoint import Tree, TreeTuple


def parts(svg, kind):
    return [part for part in ElementTree.fromstring(svg).iter() if part.get("class") == kind]


def test_a_row_is_drawn_with_its_target_between_the_sources(run, tmp_path):
    assert run("draw", *SOURCES, f"nl={SAMPLE / 'nl.conllu'}", "--row", 2, "-o", tmp_path / "a.svg")[0] == 0
    svg = (tmp_path / "a.svg").read_text(encoding="utf-8")
    assert [line.get("data-language") for line in parts(svg, "line")] == ["de", "nl", "en"]
    assert "lerares" in svg and parts(svg, "arc")


def test_links_are_shaded_by_confidence(tmp_path):
    files = [write(tmp_path / "a.lean", "en\ta b\nde\tc d\n"), write(tmp_path / "x.de.links", "0-0:0.3 1-1\n")]
    faint, sure = (float(link.get("opacity")) for link in parts(trigpoint.draw(list(map(str, files))).svg, "link"))
    assert faint < sure / 2


def test_objects_show_themselves_in_a_notebook():
    svg = trigpoint.draw({"nl": sample("nl")[0]})._repr_svg_()
    assert ["".join(arc.itertext()) for arc in parts(svg, "arc")] == ["nsubj", "obj"]


def test_a_tuple_shows_itself_in_ipython(tmp_path):
    trees = "trigpoint.TreeTuple({'en': trigpoint.Tree.of(['cats'], {})})"
    cell = f"import trigpoint; print(get_ipython().display_formatter.format({trees})[0]['image/svg+xml'])"
    notebook = "from IPython import InteractiveShell; import sys; InteractiveShell.instance().run_cell(sys.argv[1])"
    environment = os.environ | {"IPYTHONDIR": str(tmp_path)}
    svg = subprocess.check_output([sys.executable, "-c", notebook, cell], text=True, env=environment)
    assert [word[1].text for word in parts(svg, "word")] == ["cats"]


def test_markup_stays_text_and_hebrew_runs_from_the_right():
    trees = {"en": Tree.of(["<script>", 'a"&\x01'], {7: [(0, 2)]}), "he": Tree.of(["אני", "ישן"], {7: [(0, 1)]})}
    svg = trigpoint.draw(TreeTuple(trees)).svg
    words = [word[1] for word in parts(svg, "word")]
    assert [word.text for word in words] == ["<script>", 'a"&\ufffd', "אני", "ישן"]
    assert float(words[0].get("x")) < float(words[1].get("x")) and float(words[2].get("x")) > float(words[3].get("x"))
    assert len({bracket[1].get("stroke") for bracket in parts(svg, "bracket")}) == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("a.lean --row 3", "no row with the id or number '3'"),
        ("a.lean --language fr", "must be among en"),
        ("a.lean en=a.txt", "a treebank opens alone"),
        ("en=a.txt en=a.txt", "two inputs are called en"),
        ("en=a.txt --target nl", "must be one of en"),
        ("en=a.txt a.links", "which source"),
        ("en=absent.conllu", "absent.conllu: cannot be read"),
        ("bad.lean", "bad.lean, line 3, column 4: bracket 1 is never closed"),
        ("", "give a .lean file"),
    ],
)
def test_bad_input_gets_one_message(run, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    for name, text in {"a.lean": "en\ta\n", "bad.lean": "en\ta\n\nen\t[1 b\n", "a.txt": "a\n"}.items():
        write(tmp_path / name, text)
    status, _, stderr = run("draw", *arguments.split(), "-o", "a.svg")
    assert status == 1 and message in stderr and stderr.count("\n") == 1
