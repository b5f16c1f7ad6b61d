"""The lower layers of a pretrained encoder, as a function from subword ids to hidden states."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Protocol

import torch
from safetensors import safe_open
from torch import Tensor
from torch.nn import functional
lazy from transformers import AutoConfig, AutoModel
lazy from transformers.utils import logging

from trigpoint.models.linear import Linear, Precision, frozen_linear, has_bfloat16


class Backbone(Protocol):
    heads: int  # of a layer, if it can show their attention

    def __call__(self, ids: Tensor, mask: Tensor, shows_attention: bool) -> Iterator[tuple[Tensor, Tensor | None]]:
        """For ids [batch, length], each layer's states [batch, length, width] and [batch, heads, length, length]."""
        ...


def read_config(folder: Path) -> dict[str, Any]:
    config: dict[str, Any] = json.loads((folder / "config.json").read_bytes())
    if _is_plain_bert(config, folder):
        return config

    general = AutoConfig.from_pretrained(folder)  # knows each architecture's own names for these
    names = ("hidden_size", "num_hidden_layers", "max_position_embeddings")
    return config | {name: getattr(general, name) for name in names if hasattr(general, name)}


def load_backbone(
    folder: Path, config: dict[str, Any], depth: int, precision: Precision, device: torch.device
) -> Backbone:
    if _is_plain_bert(config, folder):
        return _Bert(folder, config, depth, precision, device)
    return _AnyTransformer(folder, precision, device)


def _is_plain_bert(config: dict[str, Any], folder: Path) -> bool:
    return (
        config.get("model_type") in ("bert", "roberta", "xlm-roberta", "camembert")
        and config.get("hidden_act") == "gelu"
        and config.get("position_embedding_type", "absolute") == "absolute"
        and (folder / "model.safetensors").exists()
    )


class _Bert:
    """BERT and its twins, run directly: importing transformers takes as long as encoding a thousand pairs."""

    def __init__(self, folder: Path, config: dict[str, Any], depth: int, precision: Precision, device: torch.device):
        self._file = safe_open(folder / "model.safetensors", "pt")
        self._keys = {_plain_key(key): key for key in self._file.keys()}  # noqa: SIM118 (not a dict)
        self._config, self._precision, self._device = config, precision, device
        self.heads: int = config["num_attention_heads"]
        self._words = self._tensor("embeddings.word_embeddings.weight")  # memory-mapped: only used rows are read
        first_position = 0 if config["model_type"] == "bert" else config["pad_token_id"] + 1
        positions = self._tensor("embeddings.position_embeddings.weight")[first_position:]
        self._positions = (positions.float() + self._tensor("embeddings.token_type_embeddings.weight")[0]).to(device)
        self._first_norm = self._norm("embeddings")
        self._layers = [
            (
                self._linear(*(f"{layer}.attention.self.{part}" for part in ("query", "key", "value"))),
                self._linear(f"{layer}.attention.output.dense"),
                self._norm(f"{layer}.attention.output"),
                self._linear(f"{layer}.intermediate.dense"),
                self._linear(f"{layer}.output.dense"),
                self._norm(f"{layer}.output"),
            )
            for layer in (f"encoder.layer.{number}" for number in range(depth))
        ]

    def __call__(self, ids: Tensor, mask: Tensor, shows_attention: bool) -> Iterator[tuple[Tensor, Tensor | None]]:
        batch, length = ids.shape
        visible, attention = mask.to(self._device)[:, None, None, :], None
        states = self._first_norm(self._words[ids].to(self._device) + self._positions[:length]).flatten(0, 1)
        for project, merge, attention_norm, expand, contract, output_norm in self._layers:
            query, key, value = project(states).view(batch, length, 3, self.heads, -1).permute(2, 0, 3, 1, 4)
            if shows_attention:
                likeness = (query @ key.transpose(2, 3)).mul_(query.shape[-1] ** -0.5)
                attention = likeness.masked_fill_(~visible, -torch.inf).softmax(-1)
                attended = attention @ value
            else:
                attended = functional.scaled_dot_product_attention(query, key, value, visible)
            states = attention_norm(merge(attended.transpose(1, 2).reshape(states.shape)).add_(states))
            states = output_norm(contract(torch.ops.aten.gelu_(expand(states))).add_(states))
            yield states.view(batch, length, -1), attention

    def _tensor(self, name: str) -> Tensor:
        tensor: Tensor = self._file.get_tensor(self._keys[name])
        return tensor

    def _linear(self, *names: str) -> Linear:
        weight, bias = (torch.cat([self._tensor(f"{name}.{part}") for name in names]) for part in ("weight", "bias"))
        return frozen_linear(weight, bias, self._precision, self._device)

    def _norm(self, name: str) -> Linear:
        weight, bias = (
            self._tensor(f"{name}.LayerNorm.{part}").float().to(self._device) for part in ("weight", "bias")
        )
        return lambda states: functional.layer_norm(states, weight.shape, weight, bias, self._config["layer_norm_eps"])


def _plain_key(key: str) -> str:
    """Checkpoints differ in their prefix and in what they call a layer norm's parameters."""
    return key.removeprefix("bert.").removeprefix("roberta.").replace(".gamma", ".weight").replace(".beta", ".bias")


class _AnyTransformer:
    heads = 0

    def __init__(self, folder: Path, precision: Precision, device: torch.device) -> None:
        logging.set_verbosity_error()  # it reports the unused pre-training head
        logging.disable_progress_bar()
        dtype = torch.bfloat16 if precision != "float32" and has_bfloat16(device) else torch.float32
        model = AutoModel.from_pretrained(folder, dtype=dtype, use_safetensors=True, trust_remote_code=False)
        self._model = (model.get_encoder() if model.config.is_encoder_decoder else model).to(device).eval()
        self._device = device

    def __call__(self, ids: Tensor, mask: Tensor, shows_attention: bool) -> Iterator[tuple[Tensor, Tensor | None]]:
        inputs = {"input_ids": ids.to(self._device), "attention_mask": mask.long().to(self._device)}
        for states in self._model(**inputs, output_hidden_states=True).hidden_states[1:]:
            yield states.float(), None
