"""Phrase tables in Moses's layout: `source ||| target ||| p(source|target) p(target|source) ||| ||| counts`."""

from collections import Counter
from collections.abc import Iterator


def format_phrase_table(counts: Counter[tuple[str, str]]) -> Iterator[str]:
    """The counts are those of the target, the source and the pair."""
    sources, targets = Counter[str](), Counter[str]()
    for (source, target), count in counts.items():
        sources[source] += count
        targets[target] += count
    for (source, target), count in sorted(counts.items()):
        phrases = (phrase.replace("&", "&amp;").replace("|", "&#124;") for phrase in (source, target))
        shares = f"{count / targets[target]:.6g} {count / sources[source]:.6g}"
        yield f"{' ||| '.join(phrases)} ||| {shares} ||| ||| {targets[target]} {sources[source]} {count}\n"
