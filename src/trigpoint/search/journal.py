"""`FILE.journal`: the edits that are saved but not yet written into `FILE`, as one JSON object a line."""

import json
from pathlib import Path
from typing import NamedTuple

from trigpoint.corpus.errors import TrigpointError
from trigpoint.formats.files import journal_of

_VERSION = 1


class Change(NamedTuple):
    unit: int  # the sentence, tuple or line, counted from 0
    states: list[str]  # each text that it has had; the last is the one that counts


def entry(unit: int, before: str, after: str) -> bytes:
    fields = {"version": _VERSION, "unit": unit, "before": before, "after": after}
    return json.dumps(fields, ensure_ascii=False).encode() + b"\n"


def pending(path: Path) -> list[Change]:
    journal, changes = journal_of(path), dict[int, Change]()
    try:
        lines = journal.read_bytes().split(b"\n")[:-1]  # a line without an end was never acknowledged
    except FileNotFoundError, NotADirectoryError:
        return []
    except OSError as error:
        raise TrigpointError(f"cannot be read ({error.strerror})", journal) from error
    for number, line in enumerate(lines, 1):
        try:
            fields = json.loads(line)
            unit, *states = (fields[name] for name in ("unit", "before", "after"))
            if fields["version"] != _VERSION or [type(own) for own in (unit, *states)] != [int, str, str] or unit < 0:
                raise ValueError
        except (ValueError, KeyError, TypeError) as error:
            cause = "this is not an edit that this Trigpoint can read; move the journal away to go on without it"
            raise TrigpointError(cause, journal, number) from error
        changes.setdefault(unit, Change(unit, [])).states.extend(states)
    return list(changes.values())
