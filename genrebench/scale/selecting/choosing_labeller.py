"""From what a user asks of `select` to a labeller and the genres to keep."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from genrebench.core.errors import InputError, suggest
from genrebench.core.palette import Palette
from genrebench.core.progress import say
from genrebench.io.files import StrPath
from genrebench.models.model import SHIPPED, Model, load_model
from genrebench.models.predictor import Predictor
from genrebench.scale.selecting.labellers import Labeller, ModelLabeller
from genrebench.scale.selecting.saved_labels import load_saved_labels


@dataclass(frozen=True, kw_only=True)
class LabelOptions:
    model: Model | StrPath | None
    predictions: StrPath | None
    palette: str | None
    keep: Sequence[str]  # as typed
    precision: float | None
    verdicts: StrPath | None
    own_palette: Palette  # of the crawls, benchmarks and label folders among the inputs

    def labeller(self) -> Labeller | None:
        """None where the pages are to keep their own labels."""
        has_threshold = self.precision is not None or self.verdicts is not None
        if self.predictions is not None:
            if self.model is not None:
                raise InputError("Labels come from a model or from predictions; give only one of the two.")
            if has_threshold:
                raise InputError("The predictions have their labels already; give --precision to `predict`.")
            return load_saved_labels(self.predictions, self.palette, self._genres_among(()))
        if self.palette is not None:
            raise InputError("--palette picks among --predictions; name a model with -m.")
        if self.model is None and not self.keep:
            if has_threshold:
                raise InputError("A precision needs a model; name one with -m.")
            return None
        if self.model is None and not has_threshold and self._keeps_own_genres():
            say("Going by the input's own labels; -m names a model instead.")
            return None
        model = self._shipped_model() if self.model is None else self.model
        return ModelLabeller(Predictor([model], self.precision, verdicts=self.verdicts))

    def palette_of(self, labeller: Labeller | None) -> Palette:
        if labeller:
            return labeller.palette
        return self.own_palette if self.keep else Palette("", ())

    def genres_to_keep(self, labeller: Labeller | None) -> tuple[str, ...]:
        palette = self.palette_of(labeller)
        known = palette.with_ancestors(palette.names)
        genres = self._genres_among(known)
        if self.keep and not genres:
            raise InputError("--keep names no genre; give some, as in --keep forum,article.")
        for genre in sorted(set(genres) - known):
            raise InputError(f"{palette.name} has no genre '{genre}'; {suggest(genre, known)}")
        return genres

    def _keeps_own_genres(self) -> bool:
        """One is enough, so that a slip in another name is refused and replaces no label."""
        own = self.own_palette.with_ancestors(self.own_palette.names)
        return not own.isdisjoint(self._genres_among(own))

    def _genres_among(self, known: Collection[str]) -> tuple[str, ...]:
        """A genre's name may hold a comma itself."""
        names = (name for typed in self.keep for name in ([typed] if typed in known else typed.split(",")))
        return tuple(sorted(set(filter(None, map(str.strip, names)))))

    def _shipped_model(self) -> Model:
        wanted, known = set(self._genres_among(())), set(self.own_palette.names)
        for model in map(load_model, SHIPPED):
            if wanted <= set(model.palette.names):
                say(f"Labelling with the model {model.palette.name}; -m names another.")
                return model
            known.update(model.palette.names)
        for genre in sorted(wanted - known):
            raise InputError(
                f"No shipped model has the genre '{genre}'. Name a model with -m; or {suggest(genre, known)}"
            )
        raise InputError(
            f"No one shipped model has all of {', '.join(sorted(wanted))}; select with each in turn."
        )
