from dataclasses import replace

from support import tree

from trigpoint import Argument, Sentence, marked_arguments
from trigpoint.corpus.arguments import with_arguments
from trigpoint.corpus.provenance import is_corrected, stamped, users_part

PARSED = with_arguments(tree("we/PRON/2/nsubj ran/VERB/0/root"), [Argument(1, 0, "nsubj", 0.9)])
BARE = Sentence.of(PARSED.form)


def test_untouched_output_is_ours_to_replace():
    assert users_part(stamped(BARE, PARSED)) == BARE


def test_layers_that_the_user_gave_stay_theirs():
    tagged = replace(BARE, upos=PARSED.upos)
    assert users_part(stamped(tagged, PARSED)) == tagged


def test_an_edit_makes_the_sentence_the_users_and_outdates_its_arguments():
    edited = replace(stamped(BARE, PARSED), deprel=("obj", "root"))
    kept = users_part(edited)
    assert is_corrected(edited) and is_corrected(kept)
    assert (kept.upos, kept.deprel, marked_arguments(kept)) == (PARSED.upos, ("obj", "root"), [])
