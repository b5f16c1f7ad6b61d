"""Finding an encoder's files: in a local folder, in the Hugging Face cache, or by download."""

import logging
from pathlib import Path

lazy from huggingface_hub import snapshot_download, try_to_load_from_cache

from trigpoint.corpus.choices import NO_ENCODER
from trigpoint.corpus.errors import TrigpointError

log = logging.getLogger(__name__)

_WANTED = ["config.json", "model*.safetensors*", "tokenizer*", "special_tokens_map.json", "vocab.*", "merges.txt"]
_WANTED += ["sentencepiece*.model", "spiece.model", "spm.model"]
ADVICE = "give --encoder a local folder that holds the model, or use --encoder none"


def encoder_name(name: str | None) -> str | None:
    """The name under which a saved model finds its encoder again from any directory."""
    if name is None or name == NO_ENCODER:
        return None
    return str(Path(name).resolve()) if Path(name).is_dir() else name


def encoder_folder(name: str) -> Path:
    folder = Path(name) if Path(name).is_dir() else _fetch(name)
    if not _is_complete(folder):
        raise TrigpointError(f"the encoder {name} has no config.json or no weights in safetensors; {ADVICE}")
    return folder


def _is_complete(folder: Path) -> bool:
    has_vocabulary = any(any(folder.glob(pattern)) for pattern in ("tokenizer.json", "vocab.*", "*.model"))
    return (folder / "config.json").exists() and any(folder.glob("model*.safetensors")) and has_vocabulary


def _fetch(name: str) -> Path:
    try:
        cached = try_to_load_from_cache(name, "config.json")
        if isinstance(cached, str) and _is_complete(Path(cached).parent):
            return Path(cached).parent
        planned = snapshot_download(name, allow_patterns=_WANTED, dry_run=True)
        size = sum(file.file_size or 0 for file in planned if file.will_download)
        minutes = max(1, round(size / 1e7 / 60))
        log.info(
            "Downloading %s from huggingface.co, once: %.1f GB, about %d min at 10 MB/s", name, size / 1e9, minutes
        )
        return Path(snapshot_download(name, allow_patterns=_WANTED))
    except Exception as error:  # the hub client passes on the errors of whichever HTTP library it uses
        cause = str(error).strip().partition("\n")[0]
        raise TrigpointError(f"the encoder {name} cannot be downloaded ({cause}); {ADVICE}") from error
