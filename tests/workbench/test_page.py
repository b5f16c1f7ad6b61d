"""Each job, done in Chromium as a user would do it."""

import re
import shutil
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect, sync_playwright
from support import write

import trigpoint
from trigpoint.formats.conllu import read_conllu, write_conllu


@pytest.fixture(scope="module")
def browser():
    if not (program := shutil.which("chromium")):
        pytest.skip("needs chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


class Tab:
    def __init__(self, context, address):
        self.page, self.address, self.faults = context.new_page(), address, []
        self.page.on("pageerror", lambda error: self.faults.append(error))
        self.page.on("request", lambda own: own.url.startswith((address, "blob:")) or self.faults.append(own.url))
        self.page.goto(address)
        self.keys("")

    def __getitem__(self, selector):
        return self.page.locator(selector)

    def keys(self, keys):
        for key in keys.split():
            self.page.keyboard.press(key)
        self.page.wait_for_selector("body[aria-busy=false]")

    def enter(self, key, text):
        self.keys(key)
        self.page.keyboard.insert_text(text)
        self.keys("Enter")

    def word(self, language, word):
        return self[f"#stage [data-language={language}] .word[data-word='{word}']"]

    def bracket(self, language, number):
        return self[f"#stage [data-language={language}] .bracket[data-number='{number}']"]

    def drag(self, start, end):
        start.drag_to(end)
        self.keys("")

    def download(self, action):
        with self.page.expect_download() as started:
            action()
        return Path(started.value.path()).read_text(encoding="utf-8-sig")


@pytest.fixture
def tab_on(browser, serve):
    tabs = []
    with browser.new_context() as context:

        def tab_on(*files, **options):
            """With no files, another tab on those of the last."""
            tabs.append(Tab(context, serve(*files, **options) if files else tabs[-1].address))
            return tabs[-1]

        yield tab_on
    assert not [fault for tab in tabs for fault in tab.faults]


def first_tuple(path):
    return [line.partition("\t")[2] for line in path.read_text(encoding="utf-8").splitlines() if "\t" in line][:2]


def test_annotating_from_the_keyboard(tab_on, lean):
    tab = tab_on(lean)
    tab.keys("o Shift+End b Home b ArrowDown Home ArrowRight ArrowRight l")
    linked = ["[1 [2 We ] saw it yesterday . ]", "Gestern sahen [2 wir ] es ."]
    assert first_tuple(lean) == linked
    tab.keys("Home b End ArrowLeft l")
    assert first_tuple(lean)[1] == "[3 Gestern ] sahen [2 wir ] [3 es ] ."
    tab.keys("z Control+z")
    assert first_tuple(lean) == linked
    tab.keys("y Home e x ArrowRight ArrowRight u")
    assert first_tuple(lean)[1] == "Gestern sahen [3 wir ] es ."
    tab.keys("Shift+ArrowRight b ArrowRight ArrowLeft Shift+ArrowRight b")
    expect(tab["#banner"]).to_contain_text("would cross bracket 4")
    tab.keys("c")
    assert "# checked = yes\nen\t[1 [2 We" in lean.read_text()
    expect(tab["#title"]).to_have_text("Row 2")


def test_one_key_accepts_the_proposals(tab_on, lean):
    tab = tab_on(lean)
    tab.keys("b End ArrowLeft b Home Shift+End b")
    expect(tab[".proposal .bracket"]).to_have_count(3)
    assert "[" not in first_tuple(lean)[1]
    tab.keys("Enter")
    assert first_tuple(lean)[1] == "[3 [2 Gestern ] sahen [1 wir ] es . ]"
    tab.keys("?")
    expect(tab["#guide"].get_by_text("What to bracket")).to_be_visible()


def test_annotating_with_the_mouse(tab_on, lean):
    tab = tab_on(lean)
    tab.keys("o")
    for language, first, last in (("en", 2, 3), ("de", 2, 3)):
        tab.drag(tab.word(language, first), tab.word(language, last))
        tab["#tools"].get_by_role("button", name="Bracket").click()
        tab.keys("")
    tab.drag(tab.bracket("de", 2), tab.bracket("en", 1))
    tab.drag(tab.bracket("en", 1).locator("[data-edge=end]"), tab.word("en", 2))
    assert first_tuple(lean) == ["We saw [1 it ] yesterday .", "Gestern sahen [1 wir es ] ."]
    tab.bracket("de", 1).click(modifiers=["Shift"])
    tab.keys("")
    tab.bracket("en", 1).click(button="right")
    tab.keys("")
    assert first_tuple(lean) == ["We saw it yesterday .", "Gestern sahen [2 wir es ] ."]


def test_comparing_two_annotators(tab_on, lean, tmp_path):
    bare = lean.read_text()
    write(lean, bare.replace("We", "[1 We ]").replace("wir", "[1 wir ]").replace("I sleep", "[1 I ] sleep"))
    other = write(
        tmp_path / "b.lean", bare.replace("We", "[5 We ]").replace("wir", "[5 wir ]").replace("Ich", "[4 Ich ]")
    )
    tab = tab_on(lean, other)
    expect(tab["#inspector"]).to_contain_text("The two files agree")
    tab["#order"].select_option("disputed")
    expect(tab["#inspector tr"]).to_have_text(["enIonly yours", "deIchonly theirs"])
    expect(tab["#other-stage .disputed"]).to_have_count(1)
    tab.keys("t")
    assert lean.read_text().endswith("en\tI sleep\nde\t[2 Ich ] schlafe\n\n")


def test_seeing_why_and_correcting_from_the_queue(tab_on, projected, tmp_path):
    queue = write(tmp_path / "queue.conllu", "# sent_id = 19\n1\ta\n\n# sent_id = 1\n1\ta\n\n")
    tab = tab_on(*projected, queue=queue)
    expect(tab["#rows li"]).to_have_text([re.compile("^19"), re.compile("^1De")])
    tab.keys("n")
    tab.word("nl", 4).click()
    votes = [re.compile(vote) for vote in ("linked to", "dePferd.*obj of verkauft✓ verkoopt", "enhorse.*obj of sells")]
    expect(tab["#inspector tr"]).to_have_text(votes)
    tab.keys("4 e x End ArrowLeft ArrowLeft ArrowLeft Space ArrowRight u")
    tab.drag(tab.word("nl", 4), tab.word("de", 4))
    tab.keys("ArrowDown Home Space ArrowDown End l c")
    sentence = next(read_conllu(tmp_path / "out.conllu"))
    assert trigpoint.marked_arguments(sentence) == [(2, 4, "iobj", 1)] and sentence.misc[3] == "ArgUnsure=3"
    assert sentence.comment("checked") == "yes"
    german, english = ((tmp_path / f"out.conllu.{own}.links").read_text().partition("\n")[0] for own in ("de", "en"))
    assert "4-4" not in german and "3-3" in german and "5-0:1.000" in english
    tab.keys("q q q")
    expect(tab["#rows li"]).to_have_count(1)


def test_a_word_with_two_verbs_is_visited_for_each(tab_on, tmp_path):
    sentence = trigpoint.Sentence.of(["he", "tries", "singing"])
    write_conllu(tmp_path / "a.conllu", [replace(sentence, misc=("Arg=2:nsubj,3:nsubj", "_", "_"))])
    tab_on("en=a.conllu").keys("e e x")
    assert trigpoint.marked_arguments(next(read_conllu(tmp_path / "a.conllu"))) == [(1, 0, "nsubj", 1)]


def test_searching(tab_on, projected):
    tab, query = tab_on(*projected), "function=obj before=nsubj agree=all"
    found = trigpoint.concordance(query, projected)
    tab.enter("/", query)
    expect(tab["#hits .key"]).to_have_text([hit.word for hit in found])
    expect(tab["#charts .count"]).to_have_count(len(found.frames) + len(found.orders))
    assert len(tab.download(tab["#csv"].click).splitlines()) == len(found) + 1 > 2
    tab["#hits tr"].first.focus()
    tab.keys("ArrowDown Enter")
    expect(tab[".word.cursor"]).to_have_text(found[1].word)
    tab.keys("p")
    expect(tab["#title"]).to_have_text(f"Row {found[0].id}")
    tab.enter("g", "77")
    expect(tab["#rows [aria-current]"]).to_contain_text("77")
    tab.enter("/", "colour=red")
    expect(tab["#banner"]).to_contain_text("'colour' cannot be searched by")


def test_markup_stays_text_and_arrows_follow_the_script(tab_on, tmp_path):
    markup = "<script>alert(1)</script>"
    lines = f"# id = <b>\nen\t{markup} =1+1\nar\tأنا نائم الآن\nzh\t我 睡觉\n"
    for language in ("ar", "zh"):
        write(tmp_path / f"a.lean.{language}.links", "0-0\n")
    tab = tab_on(path := write(tmp_path / "a.lean", lines))
    expect(tab.word("en", 0)).to_have_text(markup)
    assert markup in "".join(ElementTree.fromstring(tab.download(lambda: tab.keys("s"))).itertext())
    tab.keys("ArrowDown Home Shift+ArrowLeft b")
    assert first_tuple(path)[1] == "[1 أنا نائم ] الآن"
    tab.enter("/", '"=1+1"')
    expect(tab["#hits .left"]).to_have_text(markup)
    expect(tab["body script, #title b, #rows b"]).to_have_count(0)
    assert '"\'=1+1"' in tab.download(tab["#csv"].click)


def test_two_tabs_and_a_change_on_disk_conflict_visibly(tab_on, lean):
    first, second = tab_on(lean), tab_on()
    first.keys("b")
    second.keys("End b")
    expect(second["#banner"]).to_contain_text("changed in another tab")
    assert first_tuple(lean)[0] == "[1 We ] saw it yesterday ."
    second.keys("b")
    first.keys("z")
    expect(first["#banner"]).to_contain_text("changed in another tab")
    write(lean, changed := lean.read_text().replace("saw", "noticed"))
    first.keys("x")
    expect(first["#banner"]).to_contain_text("a.lean: has been changed by another program")
    assert lean.read_text() == changed
    first["#reload"].click()
    first.keys("")
    first.keys("x")
    assert first_tuple(lean)[0] == "We noticed it yesterday [2 . ]"
