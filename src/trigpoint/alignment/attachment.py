"""Links for words that translate nothing themselves but belong with a neighbour, as an article does with its noun."""

import numpy as np

from trigpoint.alignment.language import WORD
from trigpoint.alignment.posteriors import Posteriors
from trigpoint.alignment.statistical import Decoder
from trigpoint.corpus.arrays import Floats, Ints
from trigpoint.corpus.links import Links
from trigpoint.execution.compiled import kernel

_LEANING, _IS_MARK, _SHARE = range(3)  # columns of `traits`
_LEAST_ONE_WAY = 0.15  # belief that lets an unlinked word join its neighbour's link
_BOUND = 0.4  # a word that meets punctuation this rarely on one side leans on the word there
_FUNCTION_WORD = np.log10(0.002)  # share of the text
_REACH = 2  # words
_ATTACHED = 0.6  # about the share of attached links that are right


def traits(decoder: Decoder) -> list[Floats]:
    """For each side, [types, 5]: the way that a word leans (1, -1 or 0), if it is punctuation, its log frequency, ...

    Articles and prepositions hardly ever stand before punctuation, and postpositions hardly ever after it.
    """
    sides = []
    for language, text in ((decoder.model.first, decoder.first), (decoder.model.second, decoder.second)):
        word = text.units[:, WORD]
        before, after = language.at_edge[:, word]
        leaning = np.where(after < np.minimum(before, _BOUND) / 4, -1, before < _BOUND)
        share = np.log10((language.occurrences[word] + 1) / (language.occurrences[language.levels == WORD].sum() + 1))
        sides.append(
            np.stack([leaning, text.is_punctuation, share, np.tanh(before), np.tanh(after)], 1, dtype=np.float32)
        )
    return sides


def attached(found: Posteriors, sides: list[tuple[Floats, Ints]]) -> Links:
    """The likely links and the attached ones. `sides` have the `traits` of each running word, and row offsets."""
    links = found.links
    likely = links.probability > 0.5
    keys, probabilities = [links.keys[likely]], [links.probability[likely]]
    directions = (links.first, links.second, found.backward, 16, 0), (links.second, links.first, found.forward, 0, 16)
    for (words, others, own, shift, other_shift), side in zip(directions, sides, strict=True):
        row, word, other = _attachments(links.offsets, words, others, links.probability, own, *side)
        keys.append((row << 32) + (word << shift) + (other << other_shift))
        probabilities.append(np.full(len(row), _ATTACHED, np.float32))
    return Links.of_keys(len(links), np.concatenate(keys), np.concatenate(probabilities))


@kernel
def _attachments(
    offsets: Ints, words: Ints, others: Ints, mean: Floats, own: Floats, all_traits: Floats, starts: Ints
) -> Ints:
    """[3, links]: the row, the word and the word of the other side."""
    added, count = np.empty((3, 2 * len(all_traits)), np.int64), 0
    for row in range(len(offsets) - 1):
        length, trait = starts[row + 1] - starts[row], all_traits[starts[row] : starts[row + 1]]
        partner, strength = np.full(length, -1), np.full(length, 0.5)
        wish, wish_strength = np.full(length, -1), np.full(length, _LEAST_ONE_WAY)
        for link in range(offsets[row], offsets[row + 1]):
            word = words[link]
            if mean[link] > strength[word]:
                partner[word], strength[word] = others[link], mean[link]
            if own[link] > wish_strength[word]:
                wish[word], wish_strength[word] = others[link], own[link]
        for word in range(length):
            if partner[word] >= 0 or trait[word, _IS_MARK]:
                continue
            for step in (1, -1):
                host = word + step
                while 0 <= host < length and partner[host] < 0 and not trait[host, _IS_MARK]:
                    host += step
                if not 0 <= host < length or trait[host, _IS_MARK]:
                    continue
                leans = trait[word, _LEANING] == step and trait[word, _SHARE] > _FUNCTION_WORD > trait[host, _SHARE]
                if (leans and abs(host - word) <= _REACH) or wish[word] == partner[host]:
                    added[0, count], added[1, count], added[2, count] = row, word, partner[host]
                    count += 1
    return added[:, :count]
