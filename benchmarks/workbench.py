"""The workbench: the actions that proposals save, and its speed on a large corpus."""

import os
import statistics
import subprocess
import sys
import time
from collections import Counter
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import partial

import httpx
import numpy as np
from common import bare, main, pud, report

import trigpoint
from trigpoint import Tree, TreeTuple, TrigpointError
from trigpoint.api.search import opened
from trigpoint.corpus.brackets import with_links
from trigpoint.corpus.constituents import lean_tree
from trigpoint.formats.conllu import format_sentence, read_conllu
from trigpoint.formats.files import write_chunks
from trigpoint.formats.lean import read_lean, write_lean
from trigpoint.formats.pharaoh import format_pharaoh, read_pharaoh
from trigpoint.search.layers import groups_of
from trigpoint.treebank.linker import Linker, Pairs, Phrases, greedy_groups
from trigpoint.workbench.desk import Desk
from trigpoint.workbench.fields import Fields
from trigpoint.workbench.server import listening, serving

QUERIES = ("function=obj before=nsubj agree=all", "lemma=say tag=VERB", "function=nsubj score<0.9")


def proposals(options):
    """Clicks, drags and keys that a scripted annotator needs for 200 PUD tuples, with proposals and without."""
    languages = options.languages or ["en", "de", "fr", "es"]
    gold, model = _gold(options, languages), options.scratch / "model"
    seed_rows, test_rows = range(0, 940, 5), range(1, 1000, 5)
    write_lean(seed := options.scratch / "seed.lean", (gold[row] for row in seed_rows))
    trigpoint.bootstrap_treebank(seed, [], model, cycles=0, encoder=options.encoder, workers=1)
    links = [_links_to_english(options, language, test_rows) for language in languages[1:]]
    wanted, path, unaided = [gold[row] for row in test_rows], options.scratch / "work.lean", None
    for name, folder in (("no proposals", None), ("word links", None), ("model", model)):
        write_lean(path, (TreeTuple({n: Tree(tree.words) for n, tree in own.trees.items()}) for own in wanted))
        actions = Counter()
        with closing(Desk(partial(opened, [str(path), *links], workers=1), folder)) as desk:
            for row, trees in enumerate(wanted):
                (Aided if unaided else Unaided)(desk, row, actions).reach(trees)
        for done, trees in zip(read_lean(path), wanted, strict=True):
            assert set(groups_of(done).values()) == set(groups_of(trees).values())
        unaided = unaided or actions.total()
        report(name, actions=actions.total(), percent=100 * actions.total() / unaided, **actions)


class Annotator:
    """It sends what the page sends, and counts the gestures that the page needs for that."""

    def __init__(self, desk, row, actions):
        self.desk, self.actions = desk, actions
        self.context = {"row": row, "unaided": isinstance(self, Unaided) or None}
        self.view = desk.view(Fields(self.context))

    def do(self, name, gestures, **fields):
        self.view = self.desk.edit(Fields(self.context | fields | {"version": self.view["version"]}))
        self.actions[name] += gestures

    def line(self, language):
        return next(line for line in self.view["lines"] if line["language"] == language)

    def reach(self, trees):
        self.bracket(trees)
        self.do("check", 1, action="check")


class Unaided(Annotator):
    def bracket(self, trees):
        """Group by group, so that a link is free: a drag and `b` for its first bracket, a drag and `l` for others."""
        for group in groups_of(trees).values():
            held = {}
            for language, start, end in sorted((language, *piece) for language, phrase in group for piece in phrase):
                self.do(
                    "bracket", 2, action="link" if held else "bracket", language=language, start=start, end=end, **held
                )
                newest = max(bracket["number"] for bracket in self.line(language)["brackets"])
                held = {"held": language, "to": held.get("to", newest)}


class Aided(Annotator):
    def bracket(self, trees):
        """Line by line: accept what is proposed, mend its brackets, and then its links."""
        known = {}  # for each gold index, a line that has it and its index on the page
        for language, tree in trees.trees.items():
            if self.line(language)["isProposal"]:
                self.do("accept", 1, action="accept", lines=[language])
            self.mend_brackets(language, tree)
            self.mend_links(language, tree, known)

    def mend_brackets(self, language, tree):
        while True:
            present, wanted = self.line(language)["brackets"], Counter(bracket[:2] for bracket in tree.brackets)
            counts = Counter(map(_stretch, present))
            missing = list((wanted - counts).elements())
            wrong = [bracket for bracket in present if counts[_stretch(bracket)] > wanted[_stretch(bracket)]]
            near = [(own, s) for own in wrong for s in missing if own["start"] == s[0] or own["end"] == s[1]]
            near.sort(key=lambda pair: np.abs(np.subtract(_stretch(pair[0]), pair[1])).sum())
            hopeless = [bracket for bracket in wrong if all(bracket != own for own, _ in near)]
            if not hopeless and any(self.moved(language, *pair) for pair in near):
                continue
            if wrong:
                self.do("remove", 1, action="remove", language=language, **(hopeless or wrong)[0])
            elif missing:
                self.do("bracket", 2, action="bracket", language=language, start=missing[0][0], end=missing[0][1])
            else:
                return

    def moved(self, language, bracket, stretch):
        """One end is dragged, unless another bracket is in the way."""
        place = {"language": language, "start": stretch[0], "end": stretch[1]}
        try:
            self.do("move an end", 1, action="link", held=language, to=bracket["number"], **place)
        except TrigpointError:
            return False
        return True

    def mend_links(self, language, tree, known):
        taken = {number for _, number in known.values()}
        for place, (_, _, index) in sorted(enumerate(tree.brackets), key=lambda item: item[1].number not in known):
            bracket = self.line(language)["brackets"][place]
            if index in known and bracket["number"] != known[index][1]:
                self.do(
                    "link", 1, action="link", language=language, held=known[index][0], to=known[index][1], **bracket
                )
            elif index not in known and bracket["number"] in taken:
                self.do("unlink", 1, action="unlink", language=language, **bracket)
            known[index] = language, self.line(language)["brackets"][place]["number"]


def _stretch(bracket):
    return bracket["start"], bracket["end"]


def _gold(options, languages):
    """Brackets from the trees, linked to the English ones by the word links that come with the data."""
    links = {language: read_pharaoh(options.data / f"pud-links/en-{language}.links") for language in languages[1:]}
    tuples = []
    for row, sentences in enumerate(zip(*(read_conllu(pud(options, own)) for own in languages), strict=True)):
        trees = {name: Tree(s.form, lean_tree(s).brackets) for name, s in zip(languages, sentences, strict=True)}
        groups = {}
        for language, own in links.items():
            sides = trees["en"], trees[language]
            matrix = own.matrix(row, *(len(tree.words) for tree in sides))
            chances = Linker().probabilities(Pairs.of(*map(Phrases.in_tree, sides), matrix))
            first, second = (list(tree.phrases) for tree in sides)
            pairs = ((p, ("en", first[i]), (language, second[j])) for (i, j), p in np.ndenumerate(chances))
            for group in greedy_groups(pairs):
                groups.setdefault(group["en"], {}).update(group)
        tuples.append(TreeTuple(with_links(trees, groups.values())))
    return tuples


def _links_to_english(options, language, rows):
    links = read_pharaoh(options.data / f"pud-links/en-{language}.links").transposed().select(np.array(rows))
    write_chunks(path := options.scratch / f"{language}-en.links", [format_pharaoh(links)])
    return f"{language}={path}"


def page(options):
    """Paging, saving and searching over HTTP, on 1,000 tuples of three languages and on 300,000."""
    os.environ["XDG_CACHE_HOME"] = str(options.scratch)
    sources = {language: options.scratch / f"{language}.conllu" for language in ("de", "fr")}
    links = [_links_to_english(options, language, range(1000)) for language in sources]
    for language, path in sources.items():
        trigpoint.convert(f"{language}={pud(options, language)}", path)
    specs = [f"{language}={path}" for language, path in sources.items()]
    projected = trigpoint.project(specs, bare(options, "en"), method="vote", links=links, encoder=None).sentences
    pairs = zip(projected, read_conllu(pud(options, "en")), strict=True)
    texts = {"en": [replace(own, lemma=gold.lemma, upos=gold.upos) for own, gold in pairs]}
    texts |= {language: list(read_conllu(path)) for language, path in sources.items()}
    for copies in (1, 300):
        files = _repeated(options.scratch / f"{copies}", texts, links, copies)
        first, _ = _timed(lambda files=files: Desk(partial(opened, files)).close())
        again, desk = _timed(partial(Desk, partial(opened, files)))
        with closing(desk), _client(desk) as call:
            figures = _paging_and_saving(call, 1000 * copies)
            searches = {query: _timed(partial(call, "search", query=query)) for query in QUERIES}
        report(f"{copies},000 tuples", first_opening_ms=first, next_opening_ms=again, **figures)
        reading, _ = _timed(lambda files=files: sum(1 for _ in read_conllu(trigpoint.Input.of(files[0]).path)))
        for query, (took, found) in searches.items():
            report(query, hits=found["total"], ms=took, reading_the_target_ms=reading, times_as_fast=reading / took)
        command = [sys.executable, "-m", "trigpoint", "search", QUERIES[0], *files]
        times = [_timed(partial(subprocess.run, command, check=True, capture_output=True))[0] for _ in range(2)]
        report("trigpoint search", after_edits_ms=times[0], ms=times[1], times_as_fast=reading / times[1])


def _repeated(folder, texts, links, copies):
    folder.mkdir()
    for language, sentences in texts.items():
        blocks = [format_sentence(sentence.without_comment("sent_id")) for sentence in sentences] * copies
        write_chunks(folder / f"{language}.conllu", (f"# sent_id = {n}\n{text}" for n, text in enumerate(blocks, 1)))
    for one in map(trigpoint.Input.of, links):
        write_chunks(folder / f"en.conllu.{one.language}.links", [one.path.read_text()] * copies)
    return [f"{language}={folder / language}.conllu" for language in texts]


def _paging_and_saving(call, rows):
    paging, saving = [], []
    call("listing", order="all", at=0)
    for row in np.random.default_rng(0).choice(rows, 200, replace=False).tolist():
        took, view = _timed(lambda row=row: call("listing", order="all", at=row) and call("view", row=row))
        edit = {"action": "argument", "language": "en", "verb": 1, "word": 0, "function": "iobj"}
        paging.append(took)
        saving.append(_timed(partial(call, "edit", row=row, version=view["version"], **edit))[0])
    return {
        f"{name}_{kind}_ms": float(figure(times))
        for name, times in (("paging", paging), ("saving", saving))
        for kind, figure in (("median", statistics.median), ("95th_percentile", partial(np.percentile, q=95)))
    }


@contextmanager
def _client(desk):
    with (
        listening(0) as listener,
        serving(desk, listener) as (address, _),
        httpx.Client(base_url=f"{address}api/", timeout=None, trust_env=False) as client,
    ):
        yield lambda name, **fields: client.post(name, json=fields).raise_for_status().json()


def _timed(work):
    start, result = time.perf_counter(), work()
    return 1000 * (time.perf_counter() - start), result


if __name__ == "__main__":
    main(proposals, page)
