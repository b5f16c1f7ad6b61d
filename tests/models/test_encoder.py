import numpy as np
import pytest
import torch
from tokenizers import Tokenizer
from transformers import AutoModel

from trigpoint import TrigpointError
from trigpoint.corpus.tokens import Tokens
from trigpoint.models.encoder import Encoder

ROWS = [["The", "ferry", "leaves", "."], [], ["Yes"]]


@pytest.mark.parametrize(
    ("architecture", "precision", "tolerance"),
    [
        ("bert", "float32", 0.005),
        ("bert", "bfloat16", 0.05),
        ("bert", "int8", 0.1),
        ("xlm-roberta", "float32", 0.005),
        ("distilbert", "float32", 0.005),
    ],
)
def test_states_are_those_of_transformers(make_encoder, architecture, precision, tolerance):
    folder = make_encoder(architecture)
    found = Encoder(folder, [0.5], workers=2, precision=precision).encode(Tokens.of(ROWS)).states[:4, 0]
    encoding = Tokenizer.from_file(f"{folder}/tokenizer.json").encode(ROWS[0], is_pretokenized=True)
    with torch.no_grad():
        states = AutoModel.from_pretrained(folder)(torch.tensor([encoding.ids]), output_hidden_states=True)
    expected = [states.hidden_states[2][0, [w == word for w in encoding.word_ids]].mean(0) for word in range(4)]
    assert found == pytest.approx(torch.stack(expected).numpy(), abs=tolerance)


def test_glances_are_the_strongest_attention_between_words(encoder):
    words = ["A", "small", "ferry", "leaves", "at", "six"]
    rows = Tokens.of([["Nevertheless"] * 3, words])
    found = Encoder(encoder, [0.5], workers=1, glances=True, precision="float32").encode(rows).glances[3:]
    encoding = Tokenizer.from_file(f"{encoder}/tokenizer.json").encode(words, is_pretokenized=True)
    with torch.no_grad():
        model = AutoModel.from_pretrained(encoder, attn_implementation="eager")
        attention = torch.cat(model(torch.tensor([encoding.ids]), output_attentions=True).attentions[:2], 1)[0].numpy()
    parts = np.array([[w == word for w in encoding.word_ids] for word in range(6)], float)
    between = ((parts / parts.sum(1, keepdims=True)) @ attention @ parts.T * (1 - np.eye(6))).transpose(1, 0, 2)
    chosen = np.take_along_axis(between, np.arange(6)[:, None, None] + found[..., 0], 2)
    assert chosen == pytest.approx(-np.sort(-between)[..., :3], abs=1e-4)
    assert found[..., 1] == pytest.approx(127 * chosen**0.5, abs=0.6)


def test_long_rows_and_odd_words_get_a_state_each(encoder):
    words = ["harbour", "\u200b", "[SEP]", "x" * 90] * 200
    states = Encoder(encoder, [0.5], workers=1).encode(Tokens.of([words])).states[:, 0].astype(np.float32)
    cosines = (states @ states[:4].T) / np.linalg.norm(states[:4], axis=1)
    assert (cosines.argmax(1) == np.arange(800) % 4).mean() > 0.95


def test_a_failed_download_says_what_to_do(monkeypatch):
    def refuse(*_, **__):
        raise ConnectionError("no route")

    monkeypatch.setattr("trigpoint.models.encoder_files.snapshot_download", refuse)
    with pytest.raises(TrigpointError, match=r"cannot be downloaded \(no route\).*local folder.*--encoder none"):
        Encoder("example/absent", [0.5], workers=1)
