"""Scores for arguments, trees, tags and spans."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache

from trigpoint.corpus.schemes import Scheme
from trigpoint.corpus.sentence import BLANK, NO_HEAD, Sentence, attributes
from trigpoint.corpus.spans import has_spans, spans_of, tags_of
from trigpoint.scores.confidence import calibration_error, recall_at_precision
from trigpoint.scores.counts import Figures, Matches, percent


@dataclass
class SyntaxCounts:
    """Arguments are scored as in Bouma et al. (2008): over (verb, word) pairs, for the reference's verbs."""

    gold_scheme: Scheme
    scheme: Scheme
    obliques: bool = False
    arguments: Matches = field(default_factory=Matches)
    labelled: Matches = field(default_factory=Matches)
    any_head: Matches = field(default_factory=Matches)
    features: Matches = field(default_factory=Matches)
    spans: Matches = field(default_factory=Matches)
    judged: list[tuple[float, bool]] = field(default_factory=list)
    by_row: list[Matches] = field(default_factory=list)
    words: Counter[str] = field(default_factory=Counter)

    def add_all(self, pairs: Iterable[tuple[Sentence, Sentence]]) -> SyntaxCounts:
        for gold, output in pairs:
            self._add_arguments(gold, output)
            self._add_words(gold, output)
            if has_spans(gold):
                self.spans = self.spans.plus(set(spans_of(tags_of(gold))), set(spans_of(tags_of(output))))
        return self

    def figures(self) -> Figures:
        """Only for the layers that both sides have."""
        figures: Figures = {}
        if self.any_head.expected:
            figures |= self.arguments.figures() | {"labelled F": self.labelled.f, "P any head": self.any_head.precision}
            if any(score < 1 for score, _ in self.judged):
                figures["R@P90"] = recall_at_precision(self.judged, self.arguments.expected, 0.9)
                figures["calibration error"] = calibration_error(self.judged)
        for name, layer in (("UAS", "heads"), ("LAS", "heads"), ("UPOS", "tags")):
            if self.words[f"gold {layer}"] and self.words[layer]:
                figures[name] = percent(self.words[name], self.words[f"gold {layer}"])
        if self.features.expected and self.features.found:
            figures |= self.features.figures("features ")
        return figures | (self.spans.figures("spans ") if self.spans.expected else {})

    def _add_arguments(self, gold: Sentence, output: Sentence) -> None:
        all_expected, all_found = (
            {
                (a.predicate, a.word): (a.function.partition(":")[0], a.score)
                for a in scheme.arguments(sentence)
                if self.obliques or not a.function.lower().startswith("obl")
            }
            for scheme, sentence in ((self.gold_scheme, gold), (self.scheme, output))
        )
        verbs = {word for word, tag in enumerate(gold.upos) if tag in self.gold_scheme.verb_tags}
        verbs |= {predicate for predicate, _ in all_expected if gold.upos[predicate] == BLANK}
        expected, found = ({p: v for p, v in pairs.items() if p[0] in verbs} for pairs in (all_expected, all_found))
        self.by_row.append(Matches().plus(expected.keys(), found.keys()))
        self.arguments = self.arguments.plus(expected.keys(), found.keys())
        self.any_head = self.any_head.plus(all_expected.keys(), all_found.keys())
        self.labelled = self.labelled.plus(*({(p, v[0]) for p, v in pairs.items()} for pairs in (expected, found)))
        self.judged += [(score, pair in expected) for pair, (_, score) in found.items()]

    def _add_words(self, gold: Sentence, output: Sentence) -> None:
        attached = [word for word, head in enumerate(gold.head) if head == output.head[word] != NO_HEAD]
        facts = {
            "gold heads": len(gold) - gold.head.count(NO_HEAD),
            "heads": len(output) - output.head.count(NO_HEAD),
            "gold tags": len(gold) - gold.upos.count(BLANK),
            "tags": len(output) - output.upos.count(BLANK),
            "UAS": len(attached),
            "LAS": sum([gold.deprel[w].partition(":")[0] == output.deprel[w].partition(":")[0] for w in attached]),
            "UPOS": sum([tag == other != BLANK for tag, other in zip(gold.upos, output.upos, strict=True)]),
        }
        self.words.update(facts)
        by_word = map(_feature_matches, gold.feats, output.feats, strict=True)
        self.features = Matches._make(map(sum, zip(self.features, *by_word, strict=True)))


@lru_cache(maxsize=1 << 14)
def _feature_matches(expected: str, found: str) -> Matches:
    return Matches().plus(attributes(expected).items(), attributes(found).items())
