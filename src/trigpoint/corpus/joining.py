"""The join that puts translations of one row side by side. It sees only ids, so millions of rows cost little."""

import logging
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from trigpoint.corpus.arrays import Ints
from trigpoint.corpus.errors import TrigpointError

log = logging.getLogger(__name__)

Strings = NDArray[Any]
_STRING = np.dtypes.StringDType()
_PART = "~"  # as in GEN.1.1~2; a full stop would be ambiguous in ids that are not plain numbers


class Listing(NamedTuple):
    """An input's entries: its sentences or, in plain text, its rows."""

    path: Path
    ids: Strings  # empty where an entry has none
    lines: Ints
    plain: bool


class Rows(NamedTuple):
    """Row `r` is the entries `starts[r]:starts[r] + sizes[r]` of an input."""

    ids: Strings
    starts: Ints
    sizes: Ints


def strings(values: Iterable[str]) -> Strings:
    return np.array(list(values), _STRING)


def part_ids(row_id: str, count: int) -> list[str]:
    """The ids of a row's sentences, which `joined_rows` puts together again.

    >>> part_ids("12", 2), part_ids("GEN.1.1", 2)
    (['12.1', '12.2'], ['GEN.1.1~1', 'GEN.1.1~2'])
    """
    return [f"{row_id}{'.' if row_id.isdecimal() else _PART}{number}" for number in range(1, count + 1)]


def joined_rows(listings: Sequence[Listing]) -> list[Rows]:
    """Give each input the rows of the first, by id or, where ids have nothing in common, by position."""
    numbered = [not (own.ids != "").any() for own in listings]
    require_equal_lengths([(own.path, len(own.ids)) for own, lacks in zip(listings, numbered, strict=True) if lacks])
    dots_mark_parts = _dots_mark_parts(listings)
    lead, *others = tables = [_rows(own, dots_mark_parts) for own in listings]
    joined, strangers = [lead], list[tuple[Path, Strings]]()
    for number, (listing, table) in enumerate(zip(listings[1:], others, strict=True), 1):
        places = _places(lead.ids, table.ids)
        if (places < 0).all():
            _require_one_order(listing.path, table.ids, strangers)
            strangers.append((listing.path, table.ids))
            lengths = [(listings[0].path, len(lead.ids)), (listing.path, len(table.ids))]
            require_equal_lengths(lengths, "their sent_ids have nothing in common, so they are joined by position")
            places = np.arange(len(lead.ids))
        else:
            _report_unshared([(listings[n].path, tables[n].ids, numbered[n]) for n in (0, number)], places)
        joined.append(Rows(lead.ids, table.starts[places], table.sizes[places] * (places >= 0)))
    return joined


def require_equal_lengths(lengths: Sequence[tuple[Path, int]], why: str = "they must be parallel row by row") -> None:
    for path, length in lengths[1:]:
        if length != lengths[0][1]:
            raise TrigpointError(f"{lengths[0][0]} has {lengths[0][1]} rows but {path} has {length}; {why}")


def _dots_mark_parts(listings: Sequence[Listing]) -> bool:
    """Not where text is keyed "chapter.verse", nor where treebanks all number "document.sentence" alike."""
    first = listings[0].ids
    if any(own.plain and (np.strings.find(own.ids, ".") >= 0).any() for own in listings):
        return False
    is_alike = len(listings) > 1 and all(np.array_equal(own.ids, first) for own in listings)
    return not (is_alike and (np.strings.find(first, ".") >= 0).all())


def _rows(listing: Listing, dots_mark_parts: bool) -> Rows:
    ids, places = listing.ids, np.arange(len(listing.ids), dtype=np.int32)
    if (lacking := ids == "").any():
        ids = np.where(lacking, (places + 1).astype(_STRING), ids)
    if not lacking.all() and (repeat := _first_repeat(ids)):
        cause = f"sent_id {ids[repeat[1]]} is used again (first on line {listing.lines[repeat[0]]})"
        raise TrigpointError(cause, listing.path, int(listing.lines[repeat[1]]))
    for mark in () if listing.plain else (_PART, ".") if dots_mark_parts else (_PART,):
        if (has_mark := np.strings.find(ids, mark) >= 0).any():
            row_ids, _, parts = np.strings.partition(ids, strings([mark]))
            starts = np.flatnonzero(np.r_[True, row_ids[1:] != row_ids[:-1]])
            are_parts = np.strings.isdecimal(parts[has_mark]).all()
            are_rows = mark == _PART or np.strings.isdecimal(row_ids).all()
            if are_parts and are_rows and not _first_repeat(row_ids[starts]):
                return Rows(row_ids[starts], starts, np.diff(starts, append=len(ids)))
    return Rows(ids, places, np.ones(len(ids), np.int8))


def _first_repeat(ids: Strings) -> tuple[int, int] | None:
    lengths = np.strings.str_len(ids)
    if ((lengths[1:] > lengths[:-1]) | ((lengths[1:] == lengths[:-1]) & (ids[1:] > ids[:-1]))).all():
        return None  # rising numbers need no sorting
    order = np.argsort(ids, kind="stable")
    again = np.flatnonzero(ids[order[1:]] == ids[order[:-1]])
    return min(zip(order[again].tolist(), order[again + 1].tolist(), strict=True), key=max, default=None)


def _places(wanted: Strings, ids: Strings) -> Ints:
    """Where each wanted id is among the others, or -1."""
    if np.array_equal(wanted, ids):
        return np.arange(len(ids))
    names, numbers = np.unique(np.concatenate([wanted, ids]), return_inverse=True)
    places = np.full(len(names), -1)
    places[numbers[len(wanted) :]] = np.arange(len(ids))
    return places[numbers[: len(wanted)]]


def _require_one_order(path: Path, ids: Strings, earlier: list[tuple[Path, Strings]]) -> None:
    for other, other_ids in earlier:
        if len(ids) == len(other_ids) and (ids != other_ids).any() and (_places(ids, other_ids) >= 0).any():
            raise TrigpointError(
                f"{other} and {path} have their sent_ids in different orders, so a join by position "
                "is ambiguous; give every file the same sent_ids"
            )


def _report_unshared(inputs: list[tuple[Path, Strings, bool]], places: Ints) -> None:
    (lead, lead_ids, _), (path, ids, _) = inputs
    extra, missing = np.delete(ids, places[places >= 0]), lead_ids[places < 0]
    # A file without ids has all its rows, so an id that it lacks means that the files do not belong together.
    for (own, own_ids, numbered), (other, other_ids, _), lacking in zip(
        inputs, inputs[::-1], (extra, missing), strict=True
    ):
        if numbered and len(lacking):
            raise TrigpointError(
                f"{own} has {len(own_ids)} rows, numbered from 1, but {other} has {len(other_ids)} rows, "
                f"among them sent_id {lacking[0]}"
            )
    if len(extra):
        log.warning("%s: %d rows are not in %s and are left out (first: %s)", path, len(extra), lead, extra[0])
    if len(missing):
        log.warning("%s lacks %d of the rows of %s (first: %s)", path, len(missing), lead, missing[0])
