"""Collect, benchmark, label and explain web pages by genre.

Names load on first use, so that importing the package costs nothing.
"""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

_HOMES = {
    "analyze_core": "api.analyze_core",
    "analyze_explain": "api.analyze_explain",
    "analyze_keygrams": "api.analyze_keygrams",
    "audit": "api.audit",
    "build": "api.build",
    "compare": "api.compare",
    "crawl": "api.crawl",
    "demo": "api.demo",
    "evaluate": "api.evaluate",
    "features": "api.features",
    "init": "api.init",
    "label": "api.label",
    "predict": "api.predict",
    "preview_sources": "api.crawl",
    "publish": "api.publish",
    "restore": "api.restore",
    "run": "api.run",
    "select": "api.select",
    "train": "api.train",
    "column_names": "io.readers.column_names",
    "read": "api.inputs",
    "load_model": "models.model",
    "MultiViewClassifier": "models.multiview.classifier",
    "SantiniClassifier": "models.santini.classifier",
    "HashedView": "views.hashed_view",
    "Page": "core.page",
    "GenrebenchError": "core.errors",
    "InputError": "core.errors",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
