import random
import re
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree
from support import SAMPLE, SOURCES, TARGET, shared, write

import trigpoint
from trigpoint import Input, Tree, TreeTuple, TrigpointError
from trigpoint.corpus.brackets import Bracket
from trigpoint.formats import spool
from trigpoint.formats.lean import format_tuple
from trigpoint.formats.mmax2_import import read_mmax2
from trigpoint.formats.mmax2_project import read_project
from trigpoint.formats.tree_files import read_tuples, write_tuples

LEAN = """\
# id = a
# labels pt-BR = 7:NP
pt-BR\t[1 [7 Um barco ] vi , [7 que afundou ] ]
en\t[1 [3 I ] saw [7 a boat ] ]

# id = b
pt-BR\t
en\t[2 Row ] !

"""
CONLLU = """\
# newdoc
# sent_id = 1.1
# text = Vámonos
1-2\tVámonos\t_\t_\t_\t_\t_\t_\t_\t_
1\tVamos\tir\tVERB\tV\tMood=Imp\t0\troot\t0:root\t_
2\tnos\tyo\tPRON\t_\t_\t1\tobj\t1:obj\tArg=1:obj
2.1\tya\t_\t_\t_\t_\t_\t_\t1:advmod\t_

# sent_id = 1.2
# text = 10 000 <&>
1\t10 000\t_\tNUM\t_\t_\t0\troot\t_\t_
2\t<&>\t_\tSYM\t_\t_\t1\tdep\t_\t_

"""
WORDS, SENTENCES, PHRASES = "Basedata/a_words.xml", "Markables/a_sentence_level.xml", "Markables/a_phrase_level.xml"


@pytest.fixture
def project(tmp_path):
    trigpoint.convert(str(write(tmp_path / "a.lean", LEAN)), tmp_path / "a.mmax")
    return tmp_path / "a.mmax"


def edit(project, name, old, new):
    text = (project.parent / name).read_text(encoding="utf-8")
    assert old in text
    write(project.parent / name, text.replace(old, new))


def add_markable(project, attributes):
    edit(project, PHRASES, "</markables>", f'<markable id="markable_99" {attributes}/></markables>')


def imported(project, language=""):
    losses = Counter()
    return "".join(format_tuple(own) for own, _ in read_mmax2(project, language, losses)), dict(+losses)


def snapshot(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def random_tree(chance, words):
    """Any that a `.lean` file can hold: with pieces that touch, and equal spans in either order."""
    brackets = []

    def fill(start, end, outer):
        while start < end:
            stop, number = chance.randint(start + 1, end), chance.randint(0, 5)
            if number not in outer and chance.random() < 0.6:
                brackets.append(Bracket(start, stop, number))
                fill(start, stop, outer | {number})
            start = stop

    fill(0, len(words), set())
    labels = {b.number: chance.choice(["NP", "np", "a b", "none"]) for b in brackets if chance.random() < 0.5}
    return Tree(tuple(words), tuple(brackets), labels, tuple(chance.choices("T_", k=len(words))) if labels else ())


@given(
    st.lists(st.lists(st.text('aB[<&"\\ \u00a0∅é', min_size=1, max_size=3), max_size=7), min_size=1, max_size=3),
    st.integers(0, 999),
)
def test_tuples_come_back_as_they_were(tmp_path_factory, rows, seed):
    chance, path = random.Random(seed), tmp_path_factory.getbasetemp() / "tuples.mmax"
    tuples = [
        TreeTuple(
            {name: random_tree(chance, chance.choice([words, rows[0]])) for name in chance.sample(["a", "zh-Hant"], 2)},
            tuple(chance.sample(["# id = X", "#", "# <Note>\t& more "], chance.randint(0, 3))),
        )
        for words in rows
    ]
    write_tuples(path, tuples, "mmax2", [])
    found = read_tuples([Input("", path)])
    assert (found, [list(own.trees) for own in found]) == (tuples, [list(own.trees) for own in tuples])


def test_a_lean_file_comes_back_byte_for_byte(project, run):
    assert run("convert", project, "-o", project.with_name("b.lean")) == (0, "", "")
    assert project.with_name("b.lean").read_text(encoding="utf-8") == LEAN


def test_a_corpus_comes_back_byte_for_byte(tmp_path, caplog):
    trigpoint.convert([*SOURCES, TARGET], tmp_path / "a.mmax")
    for name in ("de.conllu", "en.conllu", "nl.txt"):
        trigpoint.convert(f"{name[:2]}={tmp_path / 'a.mmax'}", tmp_path / name)
        assert (tmp_path / name).read_bytes() == (SAMPLE / name).read_bytes()
    assert read_tuples([Input("", tmp_path / "a.mmax")]) == read_tuples([Input.of(one) for one in (*SOURCES, TARGET)])
    assert "200 sentences' annotation" in caplog.text


def test_shards_change_nothing(tmp_path, monkeypatch):
    def exported(folder):
        folder.mkdir()
        trigpoint.convert([*SOURCES, TARGET], folder / "a.mmax")
        return {path.name: path.read_bytes() for path in folder.rglob("*.xml")}

    whole = exported(tmp_path / "whole")
    monkeypatch.setattr(spool, "SHARD_ROWS", 7)
    assert exported(tmp_path / "sharded") == whole


@pytest.mark.parametrize(
    "conllu", [CONLLU, CONLLU.replace("\tobj\t", "\tOO\t").replace("Arg=1:obj", "_")], ids=["UD", "other"]
)
def test_split_rows_empty_rows_and_every_kind_of_conllu_line_come_back(tmp_path, conllu):
    texts = {"en.txt": "Let's  go.\n\n", "es.conllu": conllu}
    trigpoint.convert(
        [f"{name[:2]}={write(tmp_path / name, text)}" for name, text in texts.items()], tmp_path / "a.mmax"
    )
    for name in texts:
        trigpoint.convert(f"{name[:2]}={tmp_path / name}", tmp_path / f"direct.{name}")
        trigpoint.convert(f"{name[:2]}={tmp_path / 'a.mmax'}", tmp_path / f"back.{name}")
        assert (tmp_path / f"back.{name}").read_bytes() == (tmp_path / f"direct.{name}").read_bytes()


def test_changed_words_drop_the_analysis_that_no_longer_fits(tmp_path, caplog):
    trigpoint.convert(f"es={write(tmp_path / 'a.conllu', CONLLU)}", project := tmp_path / "a.mmax")
    edit(project, WORDS, "nos</word>", 'nos</word><word id="word_2.5">ya</word>')
    trigpoint.convert(str(project), tmp_path / "b.conllu")
    first, second = Input("es", tmp_path / "b.conllu").read().sentences
    assert (first.comment("text"), first.sent_id, first.has_heads, second.has_tree) == (
        "Vamos nos ya",
        "1.1",
        False,
        True,
    )
    assert "1 analyses of sentences whose words" in caplog.text


def test_a_respelt_word_keeps_its_analysis_and_renews_the_text(tmp_path):
    trigpoint.convert(f"es={write(tmp_path / 'a.conllu', CONLLU)}", project := tmp_path / "a.mmax")
    edit(project, WORDS, ">10 000<", ">mil<")
    trigpoint.convert(str(project), tmp_path / "b.conllu")
    sentence = Input("es", tmp_path / "b.conllu").read().sentences[1]
    assert (sentence.comment("text"), sentence.has_tree) == ("mil <&>", True)


def test_saving_in_lower_case_and_another_order_changes_nothing(project):
    for name in (SENTENCES, PHRASES):
        lines = (project.parent / name).read_text(encoding="utf-8").splitlines()
        write(project.parent / name, "\n".join([*lines[:3], *map(str.lower, lines[-2:2:-1]), lines[-1]]))
    assert imported(project) == (LEAN, {})


@pytest.mark.parametrize(
    ("markable", "line", "losses"),
    [
        ('span="word_3" label="V"', "[1 [7 Um barco ] [2 vi ] ,", {}),
        ('span="word_4,word_3..word_4"', "[1 [7 Um barco ] [2 vi , ]", {}),
        ('span="word_2..word_3"', "[1 [7 Um barco ] vi ,", {"markables that cross another": 1}),
        ('span="word_6..word_7"', "[7 que afundou ] ]", {"markables that span several sentences": 1}),
        ('span="word_3" link="set_1"', "[2 vi ]", {"links within one language": 1}),
        ('span="word_13" link="set_1"', "[2 Row ] [1 ! ]", {"links between different tuples": 1}),
        ('span="word_11"', "pt-BR\t\n", {"markables on empty lines": 1}),
        ('span="word_3" mood="odd"', "[2 vi ]", {"attributes of markables": 1}),
    ],
)
def test_new_markables(project, markable, line, losses):
    add_markable(project, markable)
    text, found = imported(project)
    assert (line in text, found) == (True, losses)


def test_links_overrule_exported_indices(project):
    edit(project, PHRASES, 'link="empty" label="" index="3"', 'link="set_9" label="" index="3"')
    edit(project, PHRASES, 'link="set_2"', 'link="empty"')
    add_markable(project, 'span="word_3" link="set_9"')
    assert "[1 [7 Um barco ] [3 vi ] , [7 que afundou ] ]\nen\t[1 [3 I ] saw [2 a boat ] ]" in imported(project)[0]


def test_the_style_shows_a_line_for_each_language(project):
    words = etree.parse(read_project(project, Counter()).words_path)
    markables = [one for name in (PHRASES, SENTENCES) for one in etree.parse(project.parent / name).getroot()]
    functions = dict.fromkeys(
        ("registerDiscourseElement", "setDiscourseElementStart", "setDiscourseElementEnd"), lambda *_: ""
    )
    functions |= dict.fromkeys(("addLeftMarkableHandle", "addRightMarkableHandle"), lambda *arguments: arguments[-1])
    for name, pattern in (("getStartedMarkables", r"(^|,){}(\.|,|$)"), ("getEndedMarkables", r"{}(,|$)")):
        functions[name] = lambda _, ids, at=pattern: [
            m for m in markables if re.search(at.format(ids[0]), m.get("span"))
        ]
    extensions = {("org.eml.MMAX2.discourse.MMAX2DiscourseLoader", name): one for name, one in functions.items()}
    shown = etree.XSLT(etree.parse(project.parent / "Styles/lines.xsl"), extensions=extensions)(words)
    assert [line.strip() for line in str(shown).strip().split("\n")] == [
        "1 pt-BR\t[[Um barco] vi , [que afundou]]",
        "1 en\t[[I] saw [a boat]]",
        "",
        "2 pt-BR\t∅",
        "2 en\t[Row] !",
    ]


def test_the_dtds_let_words_and_markables_be_found_by_id(project):
    for name, identifier in ((WORDS, "word_3"), (PHRASES, "markable_2")):
        document = etree.parse(project.parent / name, etree.XMLParser(load_dtd=True))
        assert len(document.xpath(f"id('{identifier}')")) == 1


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        (PHRASES, "word_9..word_10", "word_9..word_99", r"phrase_level.xml, line 8: the span names 'word_99'"),
        (PHRASES, "word_9..word_10", "word_10..word_9", "line 8: the span word_10..word_9 runs backwards"),
        (PHRASES, "</markables>", "", "is not well-formed XML"),
        (WORDS, '"word_2"', '"word_1"', "words.xml, line 5: the id word_1 is used again"),
        (WORDS, "barco", "b&aacute;rco", "line 5: word_2 holds an element or an entity"),
        (WORDS, '"words.dtd">', '"words.dtd" [<!ENTITY a SYSTEM "../a.lean">]>', "declares XML entities"),
        (SENTENCES, 'language="en" tuple="2"', 'language="nl" tuple="2"', "line 7: tuple 2 has pt-BR, nl, but the"),
        (SENTENCES, 'tuple="2"', 'tuple="1"', "line 6: tuple 1 has pt-BR twice"),
        (SENTENCES, 'language="en"', "", "line 5: a sentence needs a tuple and a language"),
        ("a.mmax", "a_words.xml", "", "names no file in <words>"),
        ("a.mmax", "a_words.xml", "b_words.xml", "b_words.xml: cannot be read"),
    ],
)
def test_faults_name_file_and_line(project, name, old, new, message):
    edit(project, name, old, new)
    with pytest.raises(TrigpointError, match=message):
        imported(project)


def test_missing_files(project):
    (project.parent / PHRASES).unlink()
    assert "file is missing" in next(iter(imported(project)[1]))
    (project.parent / "common_paths.xml").unlink()
    with pytest.raises(TrigpointError, match=r"has no common_paths\.xml"):
        imported(project)


def test_another_tools_project_keeps_every_word(project):
    write(project.parent / SENTENCES, '<markables><markable id="m" span="word_3..word_10"/></markables>')
    write(project.parent / PHRASES, '<markables><markable id="m" span="word_12" kind="set_4"/></markables>')
    edit(project, "common_paths.xml", "Markables/", "Markables\\")
    with pytest.raises(TrigpointError, match="give it as LANG=FILE"):
        imported(project)
    text, losses = imported(project, "xx")
    assert re.findall("xx\t(.*)", text) == ["Um barco", "vi , que afundou I saw a boat", "[1 Row ] !"]
    assert losses == {"set memberships and pointers": 1}


@pytest.mark.parametrize(
    ("name", "sentences"), [("htc/002_htc_abn", 8), ("parcorfull-de/23", 31), ("parcorfull-en/23", 31)]
)
def test_real_projects(name, sentences):
    path, losses = shared(f"samples/mmax2/{name}.mmax"), Counter()
    trees = [own.trees["xx"] for own, _ in read_mmax2(path, "xx", losses)]
    words, coreference = (next(path.parent.glob(files)).read_text("utf-8") for files in ("B*/*.xml", "M*/*coref*"))
    assert (len(trees), sum(len(tree.words) for tree in trees)) == (sentences, words.count("<word "))
    assert sum(len(tree.phrases) for tree in trees) == coreference.count("<markable ")
    assert losses["set memberships and pointers"] >= coreference.count('"set_') > 0


def test_projects_share_a_folder_and_keep_an_adapted_style(project):
    write(project.parent / "Styles/lines.xsl", "adapted")
    before = snapshot(project.parent)
    trigpoint.convert(str(project.with_suffix(".lean")), project)
    assert snapshot(project.parent) == before
    trigpoint.convert(TARGET, project.with_name("b.mmax"))
    assert snapshot(project.parent).items() > before.items()


@pytest.mark.parametrize("name", ["common_paths.xml", WORDS, "Styles/lines.xsl", "Schemes"])
def test_other_files_are_never_replaced(tmp_path, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    write(tmp_path / name, "<mine/>")
    before = snapshot(tmp_path)
    with pytest.raises(TrigpointError, match=r"is in the way|cannot be written"):
        trigpoint.convert(TARGET, tmp_path / "a.mmax")
    assert snapshot(tmp_path) == before


@pytest.mark.parametrize(("folder", "moves"), [(".", 12), ("empty", 24)])
def test_a_failure_at_any_move_leaves_the_folder_as_it_was(project, monkeypatch, folder, moves):
    (project.parent / folder).mkdir(exist_ok=True)
    source, before, move = write(project.with_name("b.lean"), "xx\tb\n"), snapshot(project.parent), Path.replace
    for failing in range(moves):
        outcomes = iter([False] * failing + [True])

        def replace(old, new, outcomes=outcomes):
            if next(outcomes, False):
                raise OSError(28, "No space left on device")
            return move(old, new)

        monkeypatch.setattr(Path, "replace", replace)
        with pytest.raises(TrigpointError, match="No space left"):
            trigpoint.convert(str(source), project.parent / folder / "a.mmax")
        assert snapshot(project.parent) == before


def test_what_cannot_be_exported_is_explained(tmp_path):
    source = str(write(tmp_path / "a.lean", "xx\ta\n\nxx\tb\x07\n"))
    with pytest.raises(TrigpointError, match=r"a\.mmax: in row 2 of the input, XML cannot hold"):
        trigpoint.convert(source, tmp_path / "a.mmax")
    with pytest.raises(TrigpointError, match=r"ends in \.mmax"):
        trigpoint.convert(TARGET, tmp_path / "a.mmax.gz")
    assert [path.name for path in tmp_path.iterdir()] == ["a.lean"]
