"""A frozen multilingual encoder that gives one vector for each word."""

import logging
import timeit
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from safetensors import SafetensorError
from tokenizers import Tokenizer
lazy from transformers import AutoTokenizer

from trigpoint.corpus.arrays import Ints, offsets_of, owners
from trigpoint.corpus.errors import TrigpointError
from trigpoint.corpus.tokens import Tokens
from trigpoint.execution.progress import track
from trigpoint.execution.shards import cut, in_order
from trigpoint.models.attention import GLANCES, glances_of
from trigpoint.models.backbones import load_backbone, read_config
from trigpoint.models.encoder_files import ADVICE, encoder_folder
from trigpoint.models.linear import Precision, arithmetic, best_device, best_precision, torch_threads
from trigpoint.models.state_cache import StateCache, wants_states_kept
from trigpoint.models.states import Encoded

log = logging.getLogger(__name__)

_WINDOW = 254  # subwords; encoders see few longer inputs in training
_MOST_SUBWORDS = 12  # of one word
_BATCH = {"cpu": 400, "cuda": 16_000}  # subwords
_ANNOUNCED_WORDS, _ANNOUNCED_SECONDS = 50_000, 20  # at least
_SUBWORDS_A_WORD = 1.5


class _Window(NamedTuple):
    """Words `start:end` of the corpus are read, and the states of `keep_from:keep_to` are kept."""

    start: int
    end: int
    keep_from: int
    keep_to: int


class Encoder:
    """`depths` choose layers as shares of the encoder's depth, so that they suit encoders of any size."""

    def __init__(
        self,
        name: str,
        depths: Sequence[float],
        *,
        workers: int,
        glances: bool = False,
        precision: Precision | None = None,
    ) -> None:
        folder, self.name, self._workers = encoder_folder(name), name, workers
        self._device = torch.device("cpu") if precision == "int8" else best_device()
        self._precision = precision or best_precision(self._device)
        try:
            config = read_config(folder)
            self.width: int = config["hidden_size"]
            self._layers = [max(1, round(depth * config["num_hidden_layers"])) for depth in depths]
            self._backbone = load_backbone(folder, config, max(self._layers), self._precision, self._device)
            self._tokenizer = _load_tokenizer(folder)
        except (OSError, ValueError, KeyError, SafetensorError) as error:
            cause = str(error).strip().partition("\n")[0]
            raise TrigpointError(f"the encoder {name} cannot be loaded ({cause}); {ADVICE}") from error
        self.size = self.width * len(depths)
        self.heads = self._backbone.heads * max(self._layers) if glances else 0
        self._window = min(_WINDOW, config.get("max_position_embeddings", 512) - 4)
        probe = self._tokenizer.encode("?")
        inner = [place for place, special in enumerate(probe.special_tokens_mask) if not special]
        self._opening, self._closing = probe.ids[: inner[0]], probe.ids[inner[-1] + 1 :]
        self._stand_in = probe.ids[inner[-1]]  # for words that the tokeniser drops, such as a zero-width space
        self._cache = None
        if wants_states_kept():
            self._cache = StateCache(folder, self._layers, self.heads, arithmetic(self._precision, self._device))

    def announce(self, words: int) -> None:
        """Say how long that many words will take, if it is long."""
        if words < _ANNOUNCED_WORDS or self._device.type != "cpu":
            return
        batch = Tokens.of([["?"] * 30] * 12)
        fastest = min(timeit.repeat(lambda: self._encode(batch), number=1, repeat=2))  # the first loads kernels
        seconds = fastest * _SUBWORDS_A_WORD * words / len(batch.ids) / self._workers
        if seconds > _ANNOUNCED_SECONDS:
            log.info("Encoding %s words will take about %d min", f"{words:,}", max(1, round(seconds / 60)))

    def encode(self, tokens: Tokens) -> Encoded:
        return self._cache.states(tokens, self._encode) if self._cache else self._encode(tokens)

    def _encode(self, tokens: Tokens) -> Encoded:
        used, ids = np.unique(tokens.ids, return_inverse=True)
        spellings = [f" {tokens.types[number]}" for number in used.tolist()]
        encodings = self._tokenizer.encode_batch_fast(spellings, add_special_tokens=False)
        pieces = [encoding.ids[:_MOST_SUBWORDS] or [self._stand_in] for encoding in encodings]
        starts = offsets_of(np.array([len(piece) for piece in pieces], np.int64)[ids])
        rows = zip(tokens.offsets[:-1].tolist(), tokens.offsets[1:].tolist(), strict=True)
        windows = [window for start, end in rows for window in _windows(starts, start, end, self._window)]
        sizes = np.array([starts[window.end] - starts[window.start] + 2 for window in windows], np.int64)
        order = np.argsort(-sizes, kind="stable")
        batches = cut(order, sizes[order], _BATCH[self._device.type])
        states = np.empty((len(ids), len(self._layers), self.width), np.float16)
        encoded = Encoded(states, np.empty((len(ids), self.heads, GLANCES, 2), np.int8))

        def run(batch: Ints) -> None:
            chosen = [windows[number] for number in batch]
            subwords = [list(chain(*(pieces[number] for number in ids[w.start : w.end]))) for w in chosen]
            self._fill(encoded, chosen, subwords, starts)

        with torch_threads(1):  # whole batches in parallel scale better than each product does
            for _ in track(in_order(run, batches, self._workers), "Encoding", len(batches)):
                pass
        return encoded

    @torch.inference_mode()
    def _fill(self, encoded: Encoded, windows: list[_Window], subwords: list[list[int]], starts: Ints) -> None:
        inputs = [torch.tensor(self._opening + row + self._closing) for row in subwords]
        ids = torch.nn.utils.rnn.pad_sequence(inputs, batch_first=True, padding_value=-1)
        words = np.concatenate([np.arange(window.keep_from, window.keep_to) for window in windows])
        shifts = [row * ids.shape[1] + len(self._opening) - starts[w.start] for row, w in enumerate(windows)]
        firsts = starts[words] + np.repeat(shifts, [window.keep_to - window.keep_from for window in windows])
        counts = starts[words + 1] - starts[words]
        bags = offsets_of(counts)
        places = np.repeat(firsts - bags[:-1], counts) + np.arange(bags[-1])
        members, offsets = (torch.from_numpy(array).to(self._device) for array in (places, bags[:-1]))
        word_at = np.zeros(ids.shape, np.int64)
        for own, window in zip(word_at[:, len(self._opening) :], windows, strict=True) if self.heads else ():
            numbers = owners(starts[window.start : window.end + 1]) + 1
            own[: len(numbers)] = numbers
        layers = islice(self._backbone(ids.clamp(min=0), ids >= 0, self.heads > 0), max(self._layers))
        for layer, (hidden, attention) in enumerate(layers, 1):
            if attention is not None:
                heads = slice((layer - 1) * attention.shape[1], layer * attention.shape[1])
                encoded.glances[words, heads] = glances_of(attention.cpu().numpy(), word_at, firsts, counts)
            for column in (column for column, wanted in enumerate(self._layers) if wanted == layer):
                pooled = torch.nn.functional.embedding_bag(members, hidden.flatten(0, 1), offsets, mode="mean")
                encoded.states[words, column] = pooled.half().cpu().numpy()


def _windows(starts: Ints, first: int, last: int, size: int) -> Iterator[_Window]:
    """Cover the words `first:last` with windows of `size` subwords, whose edges serve only as context."""

    def reach(word: int, subwords: int) -> int:
        return min(last, max(word + 1, int(np.searchsorted(starts, starts[word] + subwords, "right")) - 1))

    done = first
    while done < last:
        start = max(first, int(np.searchsorted(starts, starts[done] - size // 4)))
        end = max(reach(start, size), done + 1)
        kept = last if end == last else max(reach(start, size - size // 4), done + 1)
        yield _Window(start, end, done, kept)
        done = kept


def _load_tokenizer(folder: Path) -> Tokenizer:
    if (folder / "tokenizer.json").exists():
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    else:
        tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=False).backend_tokenizer
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.encode_special_tokens = True  # a user's "[SEP]" is text
    return tokenizer
