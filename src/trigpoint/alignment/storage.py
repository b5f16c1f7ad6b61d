"""Saving an aligner, and opening it again."""

from dataclasses import fields
from pathlib import Path
from typing import Any

from scipy.sparse import csr_array

from trigpoint.alignment.aligner import Aligner
from trigpoint.alignment.language import Language
from trigpoint.alignment.refiner import Refiner
from trigpoint.alignment.statistical import StatisticalModel
from trigpoint.formats.stored import Arrays, open_model, save_model

_KIND = "aligner"
_SIDES = ("first", "second")
_LANGUAGE_ARRAYS = [field.name for field in fields(Language) if field.name != "units"]
_SPARSE_ARRAYS = ("data", "indices", "indptr")


def save_aligner(folder: Path, aligner: Aligner) -> None:
    save_model(folder, _KIND, *described(aligner))


def load_aligner(folder: Path) -> Aligner:
    with open_model(folder, _KIND) as saved:
        return restored(*saved)


def described(aligner: Aligner) -> tuple[dict[str, Any], Arrays]:
    arrays: Arrays = {f"centre.{number}": centre for number, centre in enumerate(aligner.centres)}
    if aligner.refiner:
        arrays |= {"refiner.hidden": aligner.refiner.hidden, "refiner.output": aligner.refiner.output}
    pairs = []
    for number, (pair, model) in enumerate(aligner.models.items()):
        units = [model.first.units, model.second.units]
        pairs.append({"texts": list(pair), "trust": aligner.trust.get(pair, 0.0), "units": units})
        arrays |= {f"{number}.counts.{name}": getattr(model.counts, name) for name in _SPARSE_ARRAYS}
        for side in _SIDES:
            arrays |= {f"{number}.{side}.{name}": getattr(getattr(model, side), name) for name in _LANGUAGE_ARRAYS}
    encoder = aligner.encoder if any(aligner.trust.values()) else None
    return {"languages": aligner.languages, "seed": aligner.seed, "encoder": encoder, "pairs": pairs}, arrays


def restored(description: dict[str, Any], arrays: Arrays) -> Aligner:
    aligner = Aligner(description["languages"], description["seed"], encoder=description["encoder"])
    aligner.centres = [arrays[name] for n in range(len(aligner.languages)) if (name := f"centre.{n}") in arrays]
    if "refiner.hidden" in arrays:
        aligner.refiner = Refiner(arrays["refiner.hidden"], arrays["refiner.output"])
    for number, entry in enumerate(description["pairs"]):
        pair = entry["texts"][0], entry["texts"][1]
        aligner.trust[pair], aligner.models[pair] = entry["trust"], _model(number, entry, arrays)
    return aligner


def _model(number: int, entry: dict[str, Any], arrays: Arrays) -> StatisticalModel:
    first, second = (
        Language(units, **{name: arrays[f"{number}.{side}.{name}"] for name in _LANGUAGE_ARRAYS})
        for side, units in zip(_SIDES, entry["units"], strict=True)
    )
    data, indices, starts = (arrays[f"{number}.counts.{name}"] for name in _SPARSE_ARRAYS)
    counts = csr_array((data, indices, starts), (len(first.units), len(second.units)))
    # Kernels check no bounds, and people share models.
    counts.check_format()
    first.check()
    second.check()
    return StatisticalModel(first, second, counts)
