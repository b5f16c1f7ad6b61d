"""From the beliefs of two directions to one set of links."""

import numpy as np

from trigpoint.alignment.posteriors import Posteriors
from trigpoint.corpus.arrays import Bools, Ints
from trigpoint.corpus.choices import Symmetrisation
from trigpoint.corpus.links import Links
from trigpoint.execution.compiled import kernel


def symmetrised(found: Posteriors, method: Symmetrisation) -> Links:
    """The classic heuristics (Och and Ney 2003; Koehn et al. 2003), and the mean of the two posteriors."""
    links, forward, reverse = found.links, found.forward > 0.5, found.backward > 0.5
    if method.startswith("grow"):
        final = ("grow-diag", "grow-diag-final-and", "grow-diag-final").index(method)
        return links.keep(_grown(links.offsets, links.first, links.second, forward, reverse, final))
    choices = {"forward": forward, "reverse": reverse, "intersect": forward & reverse, "union": forward | reverse}
    return links.keep(choices.get(method, links.probability > 0.5))


@kernel
def _grown(offsets: Ints, first: Ints, second: Ints, forward: Bools, reverse: Bools, final: int) -> Bools:
    """`final` is how many of a link's two words may have links already in the last step, plus one; 0 skips it."""
    chosen = forward & reverse
    for row in range(len(offsets) - 1):
        start, end = offsets[row], offsets[row + 1]
        if start == end:
            continue
        has, other_has = np.zeros(first[start:end].max() + 1, np.int8), np.zeros(second[start:end].max() + 1, np.int8)
        for link in range(start, end):
            if chosen[link]:
                has[first[link]] = other_has[second[link]] = 1
        growing = True
        while growing:
            growing = False
            for link in range(start, end):
                if (forward[link] or reverse[link]) and has[first[link]] + other_has[second[link]] < 2:
                    for near in range(start, end):
                        if chosen[near] and max(abs(first[near] - first[link]), abs(second[near] - second[link])) == 1:
                            chosen[link] = growing = True
                            has[first[link]] = other_has[second[link]] = 1
                            break
        for direction in (forward, reverse):
            for link in range(start, end):
                if direction[link] and has[first[link]] + other_has[second[link]] < final:
                    chosen[link] = True
                    has[first[link]] = other_has[second[link]] = 1
    return chosen
