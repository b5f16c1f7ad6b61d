import pytest
from support import tree

from trigpoint import Links
from trigpoint.corpus.schemes import UD
from trigpoint.scores.confidence import calibration_error, recall_at_precision
from trigpoint.scores.counts import Matches
from trigpoint.scores.links import score_links
from trigpoint.scores.significance import paired_p_value
from trigpoint.scores.syntax import SyntaxCounts


def test_alignment_error_rate():
    gold = Links.of([[(0, 0, 1), (1, 1, 1), (2, 1, 0.5)]])
    found = Links.of([[(0, 0, 1), (2, 1, 1), (3, 3, 1)]])
    assert score_links(gold, found) == pytest.approx({"AER": 40, "P": 200 / 3, "R": 50})


def test_arguments_trees_and_tags():
    gold = tree("we/PRON/2/nsubj row/VERB/0/root boats/NOUN/2/obj home/ADV/2/advmod")
    found = tree("we/PRON/2/obj row/VERB/0/root boats/NOUN/4/compound home/NOUN/2/obl:arg")
    expected = {"P": 100, "R": 50, "F": 200 / 3, "labelled F": 0, "P any head": 100, "UAS": 75, "LAS": 25, "UPOS": 75}
    assert SyntaxCounts(UD, UD).add_all([(gold, found)]).figures() == pytest.approx(expected)
    assert SyntaxCounts(UD, UD, obliques=True).add_all([(gold, found)]).figures()["P"] == 50


def test_confidence():
    judged = [(0.95, True), (0.95, True), (0.55, True), (0.55, False)]
    assert calibration_error(judged) == pytest.approx(5)
    assert recall_at_precision(judged, 8, 0.9) == 25  # a threshold cannot split a tie


def test_randomisation_finds_the_exact_p_value():
    better, worse, same = [Matches(1, 1, 1)] * 4, [Matches(0, 1, 1)] * 4, [Matches(1, 2, 1)] * 9
    assert paired_p_value(better + same, worse + same) == pytest.approx(2 / 2**4, abs=0.005)
    assert paired_p_value(same, same) == 1
