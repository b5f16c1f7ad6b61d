import random
from itertools import product

import pytest
from support import assert_valid, shared, write, write_lines

import trigpoint
from trigpoint import Input, TrigpointError, marked_arguments
from trigpoint.formats.xle_readings import choose_reading, holds

# "Crews row boats", where the selected reading makes "boats" the subject, through a variable.
PARSE = """% coding: utf-8
fstructure('Crëws row boats.', ['statistics'('it''s 2')],
  [choice([A1,A2], 1)CHOICES], [select(A2, 1), select(Z9, 1),],
  [cf(1,eq(attr(var(0),'PRED'),semform('row',1,[var(1),var(2)],[]))), cf(1,eq(attr(var(0),'VTYPE'),'main')),
   cf(1,eq(attr(var(0),'SUBJ'),var(3))), cf(1,eq(attr(var(0),'OBJ'),var(4))), cf(1,eq(attr(var(1),'LOOP'),var(0))),
   cf(A1,eq(var(3),var(1))), cf(A1,eq(var(4),var(2))), cf(A2,eq(var(3),var(2))), cf(or(A2),eq(var(4),var(1))),
   cf(1,eq(attr(var(1),'PRED'),semform('crew',2,[],[]))), cf(1,eq(attr(var(1),'NUM'),'pl')),
   cf(1,eq(attr(var(2),'PRED'),var(5))), cf(1,eq(var(5),semform('boat',3,[],[])))],
  [cf(1,subtree(11,'N\\'',-,21)), cf(1,subtree(12,'V',-,22)), cf(1,subtree(13,'N',-,23)),
   cf(1,terminal(21,'crew',[1])), cf(1,terminal(22,'row',[2])), cf(1,terminal(23,'boat',[3])),
   cf(1,surfaceform(1,'crëws',1,7)), cf(1,surfaceform(2,'row',8,11)), cf(1,surfaceform(3,'boats',12,17)),
   cf(1,semform_data(2,11,1,5)), cf(1,semform_data(1,12,8,11)), cf(1,semform_data(3,13,12,16))]).
"""
SIMPLE = PARSE.replace("CHOICES", "")


def read(path, **options):
    return Input("xx", path).read(**options).sentences


def arguments(sentence):
    return sorted(f"{a.predicate + 1} {a.function} {a.word + 1}" for a in marked_arguments(sentence))


def test_the_selected_reading_is_flattened(tmp_path):
    (sentence,) = read(write(tmp_path / "a.pl", SIMPLE))
    assert arguments(sentence) == ["2 OBJ 1", "2 SUBJ 3"]
    assert (sentence.lemma[0], sentence.feats[0], sentence.upos[1]) == ("crew", "Number=Plur", "VERB")
    assert sentence.misc[0].startswith("Path=2:OBJ|")
    assert arguments(read(tmp_path / "a.pl", functions={"SUBJ": "nsubj"})[0]) == ["2 nsubj 3"]


def test_readings_are_counted_without_being_listed(tmp_path):
    many = PARSE.replace("CHOICES", "".join(f", choice([X{n},Y{n}], 1)" for n in range(80)))
    assert read(write(tmp_path / "a.pl", many))[0].comment("readings") == str(2**81)


@pytest.mark.parametrize("seed", range(30))
def test_readings_against_brute_force(seed):
    chance, choices, names = random.Random(seed), [], []
    for number in range(5):
        context = (chance.choice(["or", "and"]), *chance.choices(names, k=2)) if number > 1 else 1
        choices.append(("choice", [f"{letter}{number}" for letter in "ABC"[: chance.randint(1, 3)]], context))
        names += choices[-1][1]
    readings = []
    for picks in product(*(choice[1] for choice in choices)):
        true = set()
        for pick, (_, _, context) in zip(picks, choices, strict=True):
            true |= {pick} if holds(context, true) else set()
        readings += [true] * (true not in readings)
    wanted = chance.choice(names)
    selected = [true for true in readings if wanted in true]
    assert choose_reading(choices, [("select", wanted, 1)]) == ((selected or readings)[0], len(readings), len(selected))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (SIMPLE[: SIMPLE.index("cf(A1")], "line 5: the file ends inside a term"),
        (SIMPLE.replace("'main'))", "'main')]"), "line 4: unexpected"),
        ("fstructure(" + "[" * 999, "deeper than the limit"),
        ("\nfstructure('a', []).", "line 2: is not an f-structure"),
    ],
)
def test_faults_name_their_line(tmp_path, text, message):
    with pytest.raises(TrigpointError, match=message):
        read(write(tmp_path / "a.pl", text))


def test_damage_anywhere_gives_a_message_or_a_sentence(tmp_path):
    chance, refused = random.Random(0), 0
    for _ in range(300):
        place = chance.randrange(30, len(SIMPLE))
        try:
            read(
                write(
                    tmp_path / "a.pl",
                    SIMPLE[:place] + chance.choice("()[],'1A ") + SIMPLE[place + chance.randrange(9) :],
                )
            )
        except TrigpointError as error:
            refused += bool(error.line)
    assert refused > 150


def test_a_folder_with_gaps_is_projected_through_other_tokens(tmp_path, caplog):
    (folder := tmp_path / "parses").mkdir()
    for name, text in (("S1.pl", SIMPLE), ("S3.pl", SIMPLE[:99]), ("S4.pl", SIMPLE)):
        write(folder / name, text)
    texts = {
        "xx.pl": ["c b a"] * 4,
        "en": ["Crë ws row boats."] * 3 + ["Something else"],
        "links": ["0-2 2-1 3-0"] * 3 + [""],
    }
    target, tokens, links = (write_lines(tmp_path / name, lines) for name, lines in texts.items())
    options = {"source_texts": [f"en={tokens}"], "links": [f"en={links}"], "pretokenized": True}
    found = trigpoint.project([f"en={folder}"], f"xx={target}", **options).sentences
    assert list(map(arguments, found)) == [["2 OBJ 3", "2 SUBJ 1"], [], [], []]
    assert "1 of 3 files cannot be read" in caplog.text and "1 analyses of other words" in caplog.text


@pytest.mark.parametrize(
    ("name", "readings", "expected"),
    [
        ("en/liger-S1", 1, "2 COMP 5, 2 SUBJ 1, 5 SUBJ 4, 5 XCOMP-PRED 6"),
        ("en/liger-S11", 2, "2 OBJ 4, 2 SUBJ 1"),
        ("en/liger-S13", 45, "19 SUBJ 18, 26 OBJ 28, 6 COMP 19, 6 SUBJ 2"),
        ("de/sulis-D0000", 1, "12 OBL 11, 12 SUBJ 6, 14 SUBJ 6, 14 XCOMP 12, 2 COMP 14, 2 SUBJ 1"),
        ("nb/mrs-5", 7, "2 OBJ 3, 2 OBL-BEN 5, 2 SUBJ 1"),
        ("nb/mrs-66", 6, None),
        ("nb/mrs-73", 1, "6 SUBJ 1, 6 SUBJ 3, 6 SUBJ 5"),
        ("nb/mrs-98", 12, None),
        ("nb/sofie-7", 30, None),
        ("nb/sofie-18", 12, "2 OBJth 4, 2 SUBJ 1, 7 OBJ 8, 7 SUBJ 6"),
        ("ka/mrs-17", 4, ""),
    ],
)
def test_real_parses(name, readings, expected):
    (sentence,) = read(shared(f"samples/xle/{name}.pl"))
    assert sentence.comment("readings") == str(readings)
    assert expected in (None, ", ".join(arguments(sentence)))


def test_all_real_parses_convert(tmp_path):
    assert sum(len(read(folder)) for folder in shared("samples/xle").iterdir() if folder.name != "derived") == 131
    trigpoint.convert(f"nb={shared('samples/xle/nb')}", tmp_path / "a.conllu")
    assert_valid(tmp_path / "a.conllu", 1)
