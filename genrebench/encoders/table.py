"""The encoders that a model file may name. A new one is a module, and a line here."""

from importlib import import_module
from typing import Any

from genrebench.core.errors import InputError
from genrebench.encoders.encoder import Encoder, View

# By name and version: the module, which loads only when it is needed, and the name there of the encoder,
# or of its class if it has settings.
ENCODERS = {
    ("hashed", 1): ("hashed.encoder", "BYTE_CUES"),
    ("hashed", 2): ("hashed.encoder", "UNICODE_CUES"),
    ("hashed", 3): ("hashed.encoder", "SUBWORD_CUES"),
    ("web", 1): ("web", "WEB"),
    ("meaning", 1): ("meaning", "MEANING"),
    ("pretrained", 1): ("pretrained", "PretrainedEncoder"),
    ("counts", 1): ("hashed.counts_encoder", "COUNTS"),
    ("santini", 1): ("santini.encoder", "SANTINI"),
}


def find_encoder(name: str, version: int, settings: dict[str, Any]) -> Encoder:
    if (name, version) not in ENCODERS:
        raise InputError(f"This release has no encoder '{name}' of version {version}; upgrade genrebench.")
    module, attribute = ENCODERS[name, version]
    found = getattr(import_module(f"{__package__}.{module}"), attribute)
    return found if isinstance(found, Encoder) else found(name, version, **settings)


def find_view(name: str, encoder: str, version: int, **settings: Any) -> View:
    return {view.name: view for view in find_encoder(encoder, version, settings).views}[name]
