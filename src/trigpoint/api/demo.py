"""The built-in sample, projected and shown."""

import tempfile
from importlib.resources import as_file, files
from pathlib import Path

from trigpoint.api.evaluate import evaluate
from trigpoint.api.project import project
from trigpoint.corpus.arguments import marked_arguments
from trigpoint.corpus.choices import Method
from trigpoint.corpus.sentence import Sentence
from trigpoint.formats.inputs import Input

_SHOWN = 8


def demo(*, method: Method = "learn") -> str:
    """Project German and English analyses onto a hundred Dutch sentences, with no download, and describe the result."""
    with as_file(files("trigpoint") / "sample") as sample, tempfile.TemporaryDirectory() as scratch:
        sources, output = [Input(code, sample / f"{code}.conllu") for code in ("de", "en")], Path(scratch) / "nl.conllu"
        result = project(sources, Input("nl", sample / "nl.txt"), output, method=method, encoder=None)
        figures = evaluate(sample / "nl.conllu", output)
    scores = ", ".join(f"{name} {figures[name] or 0:.1f}" for name in ("P", "R", "F"))
    closing = f"Against the sample's model-labelled Dutch reference: {scores}\nThe sample's files are in {sample}"
    return "\n\n".join([*map(_described, result.sentences[:_SHOWN]), str(result.summary), closing])


def _described(sentence: Sentence) -> str:
    lines = [f"{sentence.sent_id}. {sentence.comment('text')}"]
    arguments = marked_arguments(sentence)
    for predicate in sorted({argument.predicate for argument in arguments}):
        own = (f"{a.function} {sentence.form[a.word]} ({a.score:.2f})" for a in arguments if a.predicate == predicate)
        lines.append(f"   {sentence.form[predicate]}: {', '.join(own)}")
    return "\n".join(lines)
