"""A page as a pretrained transformer from the Hugging Face Hub reads it."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Self

import numpy as np

from genrebench.core.errors import InputError
from genrebench.core.knowledge import Knowledge
from genrebench.document.batch import Documents
from genrebench.document.document import Document
from genrebench.document.furniture import text_without_furniture
from genrebench.encoders.encoder import Encoder, Matrix, View

_TOKENS, _CHARACTERS, _TEXTS_AT_ONCE = 256, 3000, 16
# What `transformers` reads of a folder: the settings, the weights and the tokeniser.
_FILES_READ = (
    "config.json", "*.safetensors", "*.safetensors.index.json", "*token*.json", "tokenizer.model",
    "sentencepiece*.model", "spiece.model", "spm*.model", "vocab.*", "merges.txt", "bpe.codes",
)  # fmt: skip


@dataclass(frozen=True)
class PretrainedEncoder(Encoder):
    source: str  # a name on the Hub, or a folder
    revision: str | None  # the Hub's commit, so that a stored model always gets the same weights
    width: int

    is_network = True

    @classmethod
    def named(cls, source: str) -> Self:
        """Find it, and refuse what cannot be used, before any page is read."""
        _require_extra()
        is_folder = Path(source).is_dir()
        config_file = Path(source).resolve() / "config.json" if is_folder else _downloaded_config(source)
        config = json.loads(config_file.read_bytes()) if config_file.is_file() else {}
        width = config.get("hidden_size") or config.get("dim")
        if not width or config.get("is_encoder_decoder"):
            raise InputError(
                f"{source} is no text encoder that `transformers` can load; try FacebookAI/xlm-roberta-base."
            )
        revision = None if is_folder else config_file.parent.name
        source = str(config_file.parent) if is_folder else source
        return cls("pretrained", 1, source, revision, width)

    @property
    def settings_to_store(self) -> dict[str, Any]:
        return {"source": self.source, "revision": self.revision, "width": self.width}

    @property
    def knowledge(self) -> tuple[Knowledge, ...]:
        """A commit of the Hub is a hash of its content already."""
        return () if self.revision else (_folder(self.source),)

    @property
    def views(self) -> tuple[View, ...]:
        return (View("encoder", self, self.width, usual_weight=7.0, is_raw=True, sharpness=0.5),)

    def encode(self, documents: Documents) -> Sequence[Matrix]:
        tokenizer, network = _loaded(self.source, self.revision)
        texts = [text_without_furniture(document.outline)[:_CHARACTERS] for document in documents]
        vectors = np.zeros((len(texts), self.width), np.float32)
        by_length = sorted(
            (at for at, text in enumerate(texts) if text.strip()), key=lambda at: len(texts[at])
        )
        for start in range(0, len(by_length), _TEXTS_AT_ONCE):
            rows = by_length[start : start + _TEXTS_AT_ONCE]
            vectors[rows] = _mean_states(tokenizer, network, [texts[row] for row in rows])
        return [vectors]

    def describe(self, document: Document, view: View, columns: list[int]) -> list[str]:
        return []


def _mean_states(tokenizer: Any, network: Any, texts: list[str]) -> Any:
    import torch

    # A page that quotes a special token, such as "</s>", is still text.
    tokens = tokenizer(
        texts,
        truncation=True,
        max_length=_TOKENS,
        padding=True,
        split_special_tokens=True,
        return_tensors="pt",
    ).to(network.device)
    with torch.inference_mode():
        states = network(**tokens).last_hidden_state.float()
        counted = tokens["attention_mask"][:, :, None]
        return ((states * counted).sum(dim=1) / counted.sum(dim=1).clamp(min=1)).cpu().numpy()


def _folder(source: str) -> Knowledge:
    return Knowledge(source, Path(source), _FILES_READ)


@cache
def _loaded(source: str, revision: str | None) -> tuple[Any, Any]:
    _require_extra()
    if not revision:
        source = str(_folder(source).path_to_read())
    elif Path(source).is_dir():  # `transformers` would load it, whatever the revision
        raise InputError(
            f"The folder {Path(source).resolve()} hides the model's encoder, {source} on the Hub; "
            "rename it, or work in another folder."
        )
    import torch
    from transformers import AutoConfig, AutoModel, AutoTokenizer, logging

    logging.set_verbosity_error()  # it would list the upper layers, which are left out on purpose
    logging.disable_progress_bar()
    device = torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
    has_halves = torch.cpu.get_capabilities().get("avx512_bf16") if device.type == "cpu" else False
    # A model file may come from a stranger, so its encoder may bring no code and no pickle.
    where = {"revision": revision, "trust_remote_code": False}
    try:
        config = AutoConfig.from_pretrained(source, **where)
        # The middle layer knows more of genre than the last, and takes half the time.
        config.num_hidden_layers = max(config.num_hidden_layers // 2, 1)
        precision = torch.bfloat16 if has_halves else torch.float32
        network = AutoModel.from_pretrained(
            source, config=config, dtype=precision, use_safetensors=True, **where
        )
        tokenizer = AutoTokenizer.from_pretrained(source, **where)
    except (OSError, ValueError) as error:
        raise InputError(f"The encoder {source} cannot be loaded: {str(error).splitlines()[0]}") from error
    tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token
    return tokenizer, network.to(device).eval()


def _downloaded_config(source: str) -> Path:
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(source, "config.json"))
    except (OSError, ValueError) as error:
        raise InputError(
            f"The encoder {source} is no folder, and could not be fetched from the Hub; check the name, "
            "the connection and, for a gated model, HF_TOKEN."
        ) from error


def _require_extra() -> None:
    if not (find_spec("torch") and find_spec("transformers")):
        raise InputError("An encoder needs PyTorch; in genrebench's checkout, run: pip install '.[encoder]'")
