"""XLE packs all readings of a sentence into one file. This counts them and picks one, without listing them."""

from collections.abc import Container, Iterator
from typing import NamedTuple

from trigpoint.formats.prolog import Term

_MOST_STATES = 100_000


class Reading(NamedTuple):
    true: frozenset[str]  # the choice variables and defined names that hold
    total: int  # of the file's readings
    selected: int  # how many of them satisfy its `select`s


def holds(context: Term, true: Container[str]) -> bool:
    if not isinstance(context, tuple):
        return context == 1 or context in true
    parts = (holds(part, true) for part in context[1:])
    return any(parts) if context[0] == "or" else all(parts) if context[0] == "and" else not any(parts)


def choose_reading(choices: list[Term], equivalences: list[Term]) -> Reading:
    """The first reading in which every selected alternative is true; if there is none, the first of all."""
    definitions = {term[1]: term[2] for term in equivalences if term[0] == "define"}
    steps = _in_order([term[1:] for term in choices if term[0] == "choice"], definitions)
    known = {name for names, _, _ in steps for name in names}
    wanted = {
        term[1] for term in equivalences if term[0] == "select" and term[2] == 1
    } & known  # files select unknown names too
    total, first = _walk(steps, set())
    selected, chosen = _walk(steps, wanted) if wanted else (total, first)
    return Reading(chosen if selected else first, total, selected)


def _names(context: Term) -> Iterator[str]:
    if isinstance(context, tuple):
        for part in context[1:]:
            yield from _names(part)
    elif isinstance(context, str):
        yield context


def _in_order(choices: list[Term], definitions: dict[str, Term]) -> list[tuple[list[str], Term, set[str]]]:
    """A definition is a choice of one alternative, made as soon as it can be. Each step names what later ones need."""
    steps, pending, made = list[tuple[list[str], Term]](), dict(definitions), set[str]()
    for names, context in [([], 1), *choices]:
        steps.append((names, context))
        made.update(names)
        while ready := [name for name, own in pending.items() if made.issuperset(_names(own))]:
            steps += [([name], pending.pop(name)) for name in ready]
            made.update(ready)
    needed, ordered = set[str](), []
    for names, context in reversed(steps[1:]):
        ordered.append((names, context, set(needed)))
        needed.update(_names(context))
    return ordered[::-1]


def _walk(steps: list[tuple[list[str], Term, set[str]]], wanted: set[str]) -> tuple[int, frozenset[str]]:
    """Readings that agree on all that later choices depend on are counted together, and only the first is kept."""
    states: dict[frozenset[str], tuple[int, frozenset[str]]] = {frozenset(): (1, frozenset())}
    for names, context, needed in steps:
        following: dict[frozenset[str], tuple[int, frozenset[str]]] = {}
        for live, (count, picks) in states.items():
            for pick in [{name} for name in names] if holds(context, live) else [set()]:
                if wanted.intersection(names) <= pick:
                    earlier, first = following.get(key := (live | pick) & needed, (0, picks | pick))
                    following[key] = earlier + count, first
        if len(states := following) > _MOST_STATES:
            raise ValueError(f"its choices depend on one another in over {_MOST_STATES:,} ways")
    return states.get(frozenset(), (0, frozenset()))
