import pytest
from support import invented_bitext, write_lines

import trigpoint
from trigpoint.alignment import statistical

FIRST, SECOND, LINKS = invented_bitext(400)


@pytest.fixture
def align(tmp_path):
    def align(*texts, **options):
        inputs = [f"l{n}={write_lines(tmp_path / f'{n}.txt', lines)}" for n, lines in enumerate(texts)]
        links = trigpoint.align(inputs, **{"pretokenized": True, "encoder": None} | options)
        return [links.pairs(row) for row in range(len(links))]

    return align


def share_right(found, expected=LINKS):
    return sum(own == links for own, links in zip(found, expected, strict=True)) / len(expected)


def test_links_are_learned_and_do_not_depend_on_workers(align, monkeypatch):
    monkeypatch.setattr(statistical, "_SHARD_PAIRS", 2_000)
    found = align(FIRST, SECOND, workers=1)
    assert share_right(found) > 0.95
    assert align(FIRST, SECOND, workers=3) == found


def test_a_saved_aligner_gives_the_same_links_and_aligns_new_text(align, tmp_path):
    third = [line.upper()[::-1] for line in FIRST]
    found = align(FIRST[:350], SECOND[:350], third[:350], save_model=tmp_path / "model")
    later = align(FIRST[300:], SECOND[300:], third[300:], model=tmp_path / "model")
    assert later[:50] == found[300:]
    assert share_right(later[50:], LINKS[350:]) > 0.9


def test_an_encoder_that_does_not_know_the_languages_changes_nothing(align, encoder):
    assert align(FIRST, SECOND, encoder=encoder) == align(FIRST, SECOND)


def test_an_encoder_that_knows_them_is_used_and_saved(align, encoder, tmp_path):
    first = FIRST[:12]
    second = [" ".join(f"{word}s" for word in line.split()[::-1]) for line in first]
    found = align(first, second, encoder=encoder, save_model=tmp_path / "model")
    assert encoder in (tmp_path / "model/model.json").read_text()
    assert align(first, second, model=tmp_path / "model") == found
    assert share_right(found, [[(i, len(own) - 1 - i) for i in range(len(own))] for own in LINKS[:12]]) > 0.8


def test_gold_links_teach_a_convention(align, tmp_path):
    second = [f"{line} ." for line in SECOND]
    wanted = [sorted([*links, (next(i for i, j in links if j == len(links) - 1), len(links))]) for links in LINKS]
    gold = write_lines(tmp_path / "gold", [" ".join(f"{i}-{j}" for i, j in links) for links in wanted[:100]])
    assert share_right(align(FIRST, second), wanted) < 0.5 < 0.9 < share_right(align(FIRST, second, gold=gold), wanted)


def test_empty_lines_and_odd_tokens_shift_nothing(align):
    odd = "||| a\tb c\u00a0d \u200b \u00ad"
    found = align([f"{odd} {FIRST[0]}", "", *FIRST[2:]], SECOND, symmetrize="mean")
    assert {(i + 5, j) for i, j in LINKS[0]} <= set(found[0])
    assert found[1] == [] and share_right(found[2:], LINKS[2:]) > 0.95


@pytest.mark.parametrize(("rows", "start", "end"), [(400, 100, 112), (400, 60, 399), (2_500, 1_700, 1_730)])
def test_a_slipped_stretch_is_reported_and_gets_no_links(align, caplog, rows, start, end):
    first, second, links = invented_bitext(rows)
    found = align(first, [*second[:start], *second[start + 1 : end + 1], second[start], *second[end + 1 :]])
    assert "has slipped" in caplog.text and "by -1" in caplog.text
    assert not any(found[start + 1 : end])
    assert share_right(found[: start - 1], links[: start - 1]) > 0.8


def test_a_stretch_that_is_far_out_of_step_gets_no_links(align, caplog):
    first, second, links = invented_bitext(1_000)
    found = align(first, [*second[:430], *second[470:], *second[430:470]])
    assert "-1000 are unrelated or far apart" in caplog.text and not any(found[433:])
    assert share_right(found[:420], links[:420]) > 0.8


def test_placeholders_in_half_of_the_rows_cost_the_others_nothing(align, caplog):
    found = align(FIRST, [line if row % 2 else "not translated yet" for row, line in enumerate(SECOND)])
    assert "slipped" not in caplog.text and share_right(found[1::2], LINKS[1::2]) > 0.7


def test_a_sentence_of_two_thousand_tokens(align):
    found = align(*([" ".join(lines[:215]), *lines] for lines in (FIRST, SECOND)))[0]
    assert len(found) > 1_950 and sum(abs(i - j) <= 1 for i, j in found) > 1_900


def test_the_command_writes_its_tokens_beside_the_links(run, tmp_path):
    inputs = [
        f"{code}={write_lines(tmp_path / code, [text, ''])}"
        for code, text in (("en", "Rome, Paris"), ("nl", "Rome, Parijs"))
    ]
    assert run("align", *inputs, "-o", tmp_path / "a.links", "--encoder", "none")[:2] == (0, "")
    assert (tmp_path / "a.links").read_text() == "0-0 1-1 2-2\n\n"
    assert (tmp_path / "a.links.nl.txt").read_text() == "Rome , Parijs\n\n"


def test_empty_files_give_an_empty_result(align):
    assert align([], []) == []
