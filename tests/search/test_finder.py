import csv
from xml.etree import ElementTree

import pytest
from support import SAMPLE, SOURCES, sample, tree, write, write_lines

import trigpoint
from trigpoint import Argument, TrigpointError
from trigpoint.api.search import opened
from trigpoint.corpus.arguments import with_arguments
from trigpoint.corpus.provenance import checked
from trigpoint.corpus.schemes import UD
from trigpoint.formats.conllu import write_conllu
from trigpoint.search.agreement import votes_in


@pytest.fixture
def files(tmp_path):
    """Two rows, the second of two sentences. English fails to link the first row's subject."""
    first = tree("Vis/NOUN/2/obj eet/VERB/0/root Jan/PROPN/2/nsubj", "1")
    second = tree("Hij/PRON/2/nsubj slaapt/VERB/0/root", "2.1")
    third = tree("Dat/PRON/2/obj weet/VERB/0/root ik/PRON/2/nsubj nu/ADV/2/advmod", "2.2")
    target = [
        with_arguments(first, [Argument(1, 0, "obj", 0.9), Argument(1, 2, "nsubj", 0.4)]),
        with_arguments(second, [Argument(1, 0, "nsubj")]),
        with_arguments(third, [Argument(1, 0, "obj"), Argument(1, 2, "nsubj:pass")], [(1, 3)]),
    ]
    write_conllu(tmp_path / "nl.conllu", [checked(target[0]), *target[1:]])
    rows = ["a/X/2/nsubj b/VERB/0/root c/X/2/obj", "d/X/2/nsubj e/VERB/0/root f/X/4/nsubj g/VERB/2/conj h/X/4/obj"]
    for language, links in (("de", "0-2 1-1 2-0"), ("en", "0-2:0.2 1-1 2-0")):
        write_conllu(tmp_path / f"{language}.conllu", [tree(rows[1], "2"), tree(rows[0], "1")])
        write_lines(tmp_path / f"nl.conllu.{language}.links", [links, "0-0 1-1 2-4 3-3 4-2"])
    return [f"{language}={tmp_path / language}.conllu" for language in ("de", "nl", "en")]


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("vis", "Vis"),
        ("word=*t tag!=PRON", "eet slaapt weet"),
        ('word="*t"', ""),
        ("tag=ADV|PROPN", "Jan nu"),
        ("function=nsubj", "Jan Hij ik"),
        ("function=?", "nu"),
        ("function=obj before=nsubj", "Vis Dat"),
        ("function=obj before=nsubj agree=all", "Dat"),
        ("function=obj agree=all", "Vis Dat"),
        ("agree=some", "Jan"),
        ("agree>=2 after=verb", "ik"),
        ("function=nsubj with!=obj", "Hij"),
        ("score<0.9", "Jan"),
        ("verb.word=weet", "Dat ik"),
        ("checked=yes", "Vis Jan"),
        ("lang=en function=obj", "c h"),
    ],
)
def test_queries(files, query, words):
    assert [hit.word for hit in trigpoint.concordance(query, files)] == words.split()


def test_frames_and_orders_match_a_plain_count():
    orders = []
    for sentence in sample("nl"):
        arguments = UD.arguments(sentence)
        for verb in {argument.predicate for argument in arguments if argument.function == "obj"}:
            members = [(a.word, a.function) for a in arguments if a.predicate == verb]
            orders.append(" ".join(name for _, name in sorted([*members, (verb, "V")])))
    found = trigpoint.concordance("function=obj", [f"nl={SAMPLE / 'nl.conllu'}"])
    assert found.orders == {order: orders.count(order) for order in orders}
    assert found.frames["nsubj obj"] == sum(sorted(order.split()) == ["V", "nsubj", "obj"] for order in orders)


def test_agreement_in_a_search_is_what_the_page_explains():
    files = [*SOURCES, f"nl={SAMPLE / 'nl.conllu'}"]
    collection, explained = opened(files), []
    for row in range(len(collection)):
        votes = votes_in(collection.scene(row), "nl")
        for verb, word, *_ in collection.line("nl", row).arguments:
            if len({vote.language for vote in votes.get(word, []) if vote.counts and vote.verb == verb}) == 2:
                explained.append((row, word))
    assert explained and [(hit.row, hit.position) for hit in trigpoint.concordance("agree=all", files)] == explained


def test_the_command_prints_exports_and_charts(run, files, tmp_path):
    status, stdout, _ = run("search", "function=obj", *files, "-o", tmp_path / "a.csv", "--chart", tmp_path / "a.svg")
    assert status == 0 and "2 hits in 2 rows" in stdout and "obj V nsubj" in stdout
    rows = list(csv.DictReader((tmp_path / "a.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert [(row["id"], row["position"], row["left"]) for row in rows] == [("1", "1", ""), ("2", "3", "Hij slaapt")]
    assert ElementTree.parse(tmp_path / "a.svg").getroot().tag.endswith("svg")


def test_plain_text_with_keys_and_empty_rows(tmp_path):
    first = write(tmp_path / "a.keyed", "1.1\ta b\n1.2\t\n1.3\tb c\n")
    second = write(tmp_path / "b.keyed", "1.3\tx y\n1.2\tx\n1.1\t\n")
    found = trigpoint.concordance("x lang=yy", [f"yy={second}", f"xx={first}"])
    assert [(hit.id, hit.right) for hit in found] == [("1.2", ""), ("1.3", "y")]


def test_formulas_stay_text_in_csv(tmp_path):
    text = write(tmp_path / "a.txt", '@a =1+1 -"b\n')
    trigpoint.concordance('"=1+1"', [f"xx={text}"], tmp_path / "a.csv", pretokenized=True)
    row = list(csv.reader((tmp_path / "a.csv").read_text(encoding="utf-8").splitlines()))[1]
    assert row[2:5] == ["'@a", "'=1+1", "'-\"b"]


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("colour=red", "the keys are word"),
        ("score<high", "a number from 0 to 1"),
        ("score < 1", "half a condition"),
        ('word="a', "quotation mark"),
        ("word<a", "use word="),
        ("lang=fr", "is not open"),
        ("lang=de agree=all", "the target's arguments"),
    ],
)
def test_bad_queries(files, query, message):
    with pytest.raises(TrigpointError, match=message):
        trigpoint.concordance(query, files)


@pytest.mark.parametrize(
    ("lines", "message"),
    [(["0-0"], "has links for 1 rows"), (["", "0-9"], "line 2: a link is outside"), (["", "0=1"], "line 2: '0=1'")],
)
def test_bad_links(files, tmp_path, lines, message):
    links = write_lines(tmp_path / "other.de.links", lines)
    with pytest.raises(TrigpointError, match=message):
        trigpoint.concordance("agree=all", [*files, str(links)])
