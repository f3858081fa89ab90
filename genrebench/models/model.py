"""A model: a scorer with its palette, mask and history, in one file that cannot run code."""

import hashlib
import json
import zipfile
import zlib
from dataclasses import asdict, dataclass, field
from functools import cached_property
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np

from genrebench import __version__
from genrebench.core.data import DATA_FOLDER
from genrebench.core.errors import InputError, suggest
from genrebench.core.mask import Mask
from genrebench.core.palette import Palette
from genrebench.encoders.table import find_view
from genrebench.io.files import StrPath, replacing_file
from genrebench.models.held_out import HeldOutPages
from genrebench.models.knowledge import Hashes, check_hashes, released_hashes
from genrebench.models.methods import scorer_type
from genrebench.models.precision import FormThreshold, PrecisionCurve
from genrebench.models.scorer import Arrays, Scorer
from genrebench.models.trained_pages import TrainedPages

FORMAT_VERSION = 4
SHIPPED = ("modern", "ki04", "santini7", "formats", "registers")

_METADATA = "model.json"
_FORMAT = "genrebench model"
# That format named no encoder.
_VIEWS_OF_FORMAT_1: dict[str, list[dict[str, Any]]] = {
    "multiview": [
        {"name": name, "encoder": "hashed", "version": 1}
        for name in ("text", "style", "markup", "title", "address")
    ],
    "santini": [{"name": "profile", "encoder": "santini", "version": 1}],
}
_SIGNS_OF_DAMAGE = (
    zipfile.BadZipFile, zlib.error, EOFError, LookupError, MemoryError, OSError, RuntimeError, TypeError,
    ValueError,
)  # fmt: skip


@dataclass
class Model:
    palette: Palette
    mask: Mask
    scorer: Scorer
    languages: tuple[str, ...]  # those that it was trained on
    pages: dict[str, int]  # training pages by genre
    training_digest: str
    knowledge: Hashes  # of the files that its encoders read in training
    scores: dict[str, Any] = field(default_factory=dict)
    other_languages: tuple[str, ...] = ()  # that it may label too
    # For the forms of page, foreign or not, that were measured by themselves. The rest have the scorer's.
    form_thresholds: dict[int, FormThreshold] = field(default_factory=dict)
    trained_pages: TrainedPages | None = None  # not recorded before format 4

    @property
    def threshold(self) -> float:
        return self.scorer.threshold

    @property
    def note(self) -> str:
        return self.scorer.note

    @cached_property
    def digest(self) -> str:
        """Names this model in predictions. It changes with anything that could change them."""
        digest = hashlib.sha256(json.dumps(self._metadata(), sort_keys=True).encode())
        for array in self._arrays().values():
            digest.update(np.ascontiguousarray(array).data)
        return digest.hexdigest()[:16]

    def check_knowledge(self) -> None:
        """Refuse to work with other files than those of its training, as the labels would be wrong."""
        check_hashes(self.knowledge, self.scorer.views, f"The model of '{self.palette.name}'")

    def save(self, path: StrPath) -> None:
        metadata = {**self._metadata(), "digest": self.digest, "written_by": __version__}
        # Entries have no date, so the same model gives the same bytes, and no compression, for a quick start.
        with replacing_file(path) as draft, zipfile.ZipFile(draft, "w") as archive:
            archive.writestr(zipfile.ZipInfo(_METADATA), json.dumps(metadata, indent=1))
            for name, array in self._arrays().items():
                with archive.open(zipfile.ZipInfo(f"{name}.npy"), "w") as member:
                    np.save(member, array, allow_pickle=False)

    def _arrays(self) -> Arrays:
        arrays = dict(self.scorer.state()[1])
        if self.scorer.held_out is not None:
            arrays |= self.scorer.held_out.to_arrays()
        if self.trained_pages is not None:
            arrays |= self.trained_pages.to_arrays()
        return arrays

    def _metadata(self) -> dict[str, Any]:
        scorer = self.scorer
        return {
            "format": _FORMAT,
            "version": FORMAT_VERSION,
            "method": scorer.method,
            "views": [
                {"name": v.name, "encoder": v.encoder.name, "version": v.encoder.version}
                | v.encoder.settings_to_store
                for v in scorer.views
            ],
            "knowledge": self.knowledge,
            "palette": self.palette.to_json(),
            "mask": self.mask.to_json(),
            "languages": self.languages,
            "other_languages": self.other_languages,
            "pages": self.pages,
            "training_digest": self.training_digest,
            "scores": self.scores,
            "note": scorer.note,
            "threshold": scorer.threshold,
            "curve": scorer.curve and asdict(scorer.curve),
            "form_thresholds": {str(form): asdict(each) for form, each in self.form_thresholds.items()},
            "settings": scorer.state()[0],
        }


def load_model(model: StrPath | Model) -> Model:
    """Open a model file, or a shipped model by its name."""
    if isinstance(model, Model):
        return model
    path = Path(model)
    if isinstance(model, str) and model in SHIPPED and not path.is_file():
        path = DATA_FOLDER / f"{model}.model"
    if not path.is_file():
        raise InputError(
            f"{model} is neither a model file nor a shipped model; {suggest(str(model), SHIPPED)}"
        )
    try:
        with zipfile.ZipFile(path) as archive:
            return _read(archive, path)
    except (InputError, PermissionError):
        raise
    except _SIGNS_OF_DAMAGE as error:
        raise InputError(
            f"{path} is damaged or is no genrebench model ({error}); train or copy it again."
        ) from error


def _read(archive: zipfile.ZipFile, path: Path) -> Model:
    stored = json.loads(archive.read(_METADATA))
    if stored["version"] > FORMAT_VERSION:
        raise InputError(
            f"{path} has model format {stored['version']}, newer than this release; upgrade genrebench."
        )
    names = [name for name in archive.namelist() if name.endswith(".npy")]
    # Reading a member whole checks its CRC before NumPy parses it.
    arrays = {
        name.removesuffix(".npy"): np.lib.format.read_array(BytesIO(archive.read(name))) for name in names
    }
    named_views = _VIEWS_OF_FORMAT_1[stored["method"]] if stored["version"] == 1 else stored["views"]
    views = tuple(find_view(**named) for named in named_views)
    knowledge = stored["knowledge"] if stored["version"] >= 4 else released_hashes(views)
    check_hashes(knowledge, views, str(path))
    held_out = HeldOutPages.taken_from(arrays, len(stored["palette"]["genres"]))
    trained_pages = TrainedPages.taken_from(arrays)
    scorer = scorer_type(stored["method"]).from_state(views, stored["settings"], arrays)
    scorer.threshold, scorer.note, scorer.held_out = stored["threshold"], stored["note"], held_out
    scorer.curve = stored["curve"] and PrecisionCurve(**stored["curve"])
    model = Model(
        palette=Palette.from_json(stored["palette"]),
        mask=Mask.from_json(stored["mask"]),
        scorer=scorer,
        languages=tuple(stored["languages"]),
        pages=stored["pages"],
        training_digest=stored["training_digest"],
        knowledge=knowledge,
        scores=stored["scores"],
        other_languages=tuple(stored.get("other_languages", ())),
        form_thresholds={
            int(form): FormThreshold(each["threshold"], PrecisionCurve(**each["curve"]))
            for form, each in stored.get("form_thresholds", {}).items()
        },
        trained_pages=trained_pages,
    )
    if len(model.palette.genres) != len(scorer.genres):
        raise ValueError("its palette does not fit its weights")
    model.digest = stored["digest"]
    return model
