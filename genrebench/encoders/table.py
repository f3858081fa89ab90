"""The encoders that a model file may name. A new one is a module, and a line here."""

from importlib import import_module

from genrebench.core.errors import InputError
from genrebench.encoders.encoder import Encoder, View

# By name and version: the module, which loads only when it is needed, and the encoder's name in it.
ENCODERS = {
    ("hashed", 1): ("hashed.encoder", "BYTE_CUES"),
    ("hashed", 2): ("hashed.encoder", "UNICODE_CUES"),
    ("counts", 1): ("hashed.counts_encoder", "COUNTS"),
    ("santini", 1): ("santini.encoder", "SANTINI"),
}


def find_encoder(name: str, version: int) -> Encoder:
    if (name, version) not in ENCODERS:
        raise InputError(f"This release has no encoder '{name}' of version {version}; upgrade genrebench.")
    module, attribute = ENCODERS[name, version]
    return getattr(import_module(f"{__package__}.{module}"), attribute)


def find_view(name: str, encoder: str, version: int) -> View:
    return {view.name: view for view in find_encoder(encoder, version).views}[name]
