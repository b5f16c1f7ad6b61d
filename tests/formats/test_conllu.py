import gzip
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import shared, write

from trigpoint import Sentence, TrigpointError
from trigpoint.formats.conllu import format_sentence, read_conllu, write_conllu

RICH = """\
# a free comment
# a free comment
# sent_id = 1
0.1	_	_	_	_	_	_	_	3:dep	_
1-2	Zum	_	_	_	_	_	_	_	_
1	Zu	zu	ADP	_	_	3	case	_	_
2	dem	der	DET	_	Case=Dat	3	det	_	_
3	10 000	10 000	NUM	_	_	0	root	0:root	Gloss=a=b|SpaceAfter=No
3.1	geht	_	VERB	_	_	_	_	3:dep	_
4	#	_	SYM	_	_	3	punct	_	_

"""
WORDS = st.text(st.characters(categories=("L", "N", "P", "S", "M")), min_size=1, max_size=6)


def test_nothing_is_lost(tmp_path):
    (sentence,) = read_conllu(write(tmp_path / "a", RICH))
    assert (format_sentence(sentence), sentence.surface()) == (RICH, "Zum 10 000#")


def test_harmless_deviations_are_read(tmp_path):
    messy = "\n\n" + RICH.replace("\tzu\t", "\t zu \t").replace("punct\t_\t_", "punct\t_\t_\t ").rstrip("\n")
    assert list(read_conllu(write(tmp_path / "a", messy))) == list(read_conllu(write(tmp_path / "b", RICH)))
    assert next(read_conllu(write(tmp_path / "c", "1\ta\n2\tb\n"))) == Sentence.of("ab")


@given(st.lists(st.lists(st.tuples(WORDS, WORDS, st.integers(0, 50)), min_size=1, max_size=8), max_size=4))
def test_round_trip(tmp_path_factory, rows):
    sentences = [
        replace(
            Sentence.of(form for form, _, _ in row),
            lemma=tuple(lemma for _, lemma, _ in row),
            head=tuple(head % (place + 1) for place, (_, _, head) in enumerate(row)),
        )
        for row in rows
    ]
    path = tmp_path_factory.getbasetemp() / "round.conllu.gz"
    write_conllu(path, sentences)
    assert list(read_conllu(path)) == sentences


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("2\tdem\tder", "2\tdem", "line 7: expected 10"),
        ("2\tdem", "5\tdem", "line 7: ID 5"),
        ("3\tcase", "9\tcase", "line 6: HEAD 9 is not"),
        ("0\troot", "1\troot", "makes a cycle"),
        ("\tder\t", "\t\t", "line 7: LEMMA is empty"),
        ("1-2", "1-7", "line 5: the sentence lacks"),
        ("Gloss=a=b", "Arg=9:obj", "line 8: malformed arguments"),
        ("Gloss=a=b", "Arg=1:obj|ArgScore=0.1,0.2", "line 8: malformed arguments"),
    ],
)
def test_faults_name_their_line(tmp_path, old, new, message):
    with pytest.raises(TrigpointError, match=message):
        list(read_conllu(write(tmp_path / "a", RICH.replace(old, new))))


def test_the_validators_cases_are_read_whole_or_refused_with_a_line():
    for path in shared("samples/conllu").glob("*/*.conllu"):
        try:
            written = "".join(map(format_sentence, read_conllu(path)))
        except TrigpointError as error:
            assert error.line and path.parent.name != "valid", path
        else:
            assert written.split() == path.read_text(encoding="utf-8").split(), path


def test_a_real_treebank_is_written_back_byte_for_byte():
    path = shared("data/pud/cs_pud-ud-test.conllu.gz")
    assert "".join(map(format_sentence, read_conllu(path))).encode() == gzip.decompress(path.read_bytes())
