from dataclasses import replace
from itertools import chain
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import SAMPLE, shared, write

from trigpoint import Input, TrigpointError
from trigpoint.corpus.arguments import marked_unsure
from trigpoint.corpus.columns import Columns
from trigpoint.corpus.rows import merged
from trigpoint.corpus.schemes import UD
from trigpoint.formats.columns import side_in
from trigpoint.formats.inputs import open_corpus

TIDY = """\
# sent_id = 1.1
0.1	_	_	_	_	_	_	_	2:dep	_
1-2	Zum	_	_	_	_	_	_	_	_
1	Zu	zu	ADP	_	_	3	case	_	ArgUnsure=3
2	dém	der	DET	_	Case=Dat	3	obj	_	Arg=3:obj,1:iobj|ArgScore=0.5,1
3	1 0	_	VERB	_	_	0	root	_	_

# sent_id = 1.2
1	#	_	PRON	_	_	2	nsubj	_	Arg=2:nsubj
2	so	_	ADJ	_	_	0	root	_	_
3	ist	_	AUX	_	_	2	cop	_	_

# sent_id = 2
1	ja	_	_	_	_	_	_	_	_
"""
PIECES = st.sampled_from([*"\t\n #|=:-._01239²é\x01\r", "Arg=", "\n# a\n", "a" * 2_000, ""])


def contents(columns):
    tokens = columns.form, columns.upos, columns.feats, columns.deprel, columns.misc
    return [own.rows() for own in tokens], columns.head.tolist(), columns.sentence_start.tolist()


def both_ways(path):
    """The columns as they are read directly and as they follow from sentences; or the two messages."""
    with open_corpus([Input("de", Path(path))]) as corpus:
        shard = corpus.shard()
    outcomes = []
    for read in (lambda: side_in(shard.parts[0], shard.ids).columns, lambda: Columns.of(shard.sides()[0].rows)):
        try:
            outcomes.append(contents(read()))
        except TrigpointError as error:
            outcomes.append(str(error))
    return outcomes


def side_of(path):
    with open_corpus([Input("de", path)], keeps_ids=True) as corpus:
        shard = corpus.shard()
    return side_in(shard.parts[0], shard.ids)


def test_tidy_text_is_read_directly_and_only_for_its_own_rows(tmp_path):
    side = side_of(write(tmp_path / "a.conllu", TIDY))
    assert side.columns is side.as_read
    assert side.columns.form.rows() == [["Zu", "dém", "1 0", "#", "so", "ist"], ["ja"]]
    assert replace(side, rows=side.rows[1:]).columns.form.rows() == [["ja"]]


@settings(max_examples=1_500)
@given(st.lists(st.tuples(st.integers(0, len(TIDY)), st.integers(0, 2), PIECES), min_size=1, max_size=2))
def test_damaged_text_has_the_same_outcome_both_ways(tmp_path_factory, edits):
    text = TIDY
    for place, removed, added in edits:
        text = text[:place] + added + text[place + removed :]
    direct, by_sentences = both_ways(write(tmp_path_factory.getbasetemp() / "columns.conllu", text))
    assert direct == by_sentences


def test_the_validators_cases_have_the_same_outcome_both_ways():
    paths = [path for path in shared("samples/conllu").glob("*/*.conllu") if path.stat().st_size]
    assert paths
    for path in paths:
        direct, by_sentences = both_ways(path)
        assert direct == by_sentences, path


@pytest.mark.parametrize("scheme", [UD, replace(UD, reads_marks=True)])
def test_the_arguments_of_many_rows_are_those_of_each(tmp_path, scheme):
    for path in (write(tmp_path / "a.conllu", TIDY), SAMPLE / "de.conllu"):
        side = side_of(path)
        found, wholes = list(scheme.arguments_in(side.columns).by_row()), list(map(merged, side.rows))
        assert [sorted(arguments) for arguments, _ in found] == [sorted(scheme.arguments(own)) for own in wholes]
        doubts = chain(*map(marked_unsure, wholes)) if scheme.reads_marks else []
        assert [pair for _, unsure in found for pair in unsure] == list(doubts)
