"""What an encoder is: it turns a batch of documents into a matrix for each of its views."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, ClassVar, TypeAlias

import numpy as np
from numpy.typing import NDArray

from genrebench.core.knowledge import Knowledge
from genrebench.document.batch import Documents
from genrebench.document.document import Document, as_document
from genrebench.encoders.sparse import SparseRows
from genrebench.encoders.vectors import Vectors

# A row for each page. That of a dense view may also be one object, such as a profile of Santini's features.
Matrix: TypeAlias = SparseRows | NDArray[Any]

# A page's form is the sum of what it lacks. A view that needs such a part has nothing to say of the page.
NO_MARKUP, NO_ADDRESS = 1, 2
FORMS = 4

_DOCUMENTS_AT_ONCE = 256


@dataclass(frozen=True)
class View:
    """One way of seeing a page. A model holds a list of these."""

    name: str
    encoder: "Encoder"
    width: int
    absent_in: int = 0  # the forms of page that lack it
    usual_weight: float = 2.0  # in a fusion, until the training pages show another
    is_raw: bool = False  # dense, and yet to be standardised by each model
    sharpness: float = 0.0  # if not zero, a dense view is learnt through a Gaussian kernel that is so sharp

    @property
    def linear_width(self) -> int:
        """The number of its columns that have weights of their own."""
        return 0 if self.sharpness else self.width


@dataclass(frozen=True)
class Encoder(ABC):
    """It learns nothing, so that models and folds share its work. What a version gives must never change."""

    name: str
    version: int

    is_network: ClassVar[bool] = False  # a neural one, which is slow

    @property
    def settings_to_store(self) -> dict[str, Any]:
        """What a model file needs, besides the name and version, to make this encoder again."""
        return {}

    @property
    def knowledge(self) -> tuple[Knowledge, ...]:
        """Every file that what it gives depends on."""
        return ()

    @property
    @abstractmethod
    def views(self) -> tuple[View, ...]: ...

    @abstractmethod
    def encode(self, documents: Documents) -> Sequence[Matrix]:
        """A matrix for each view."""

    def describe(self, document: Document, view: View, columns: list[int]) -> list[str]:
        """In words, what some columns stand for on this page."""
        return [f"{view.name} {column}" for column in columns]

    def vectors(self, view: View) -> Vectors | None:
        """What the view's columns mean, if it is to be learnt through that."""
        return None


@dataclass(frozen=True)
class DerivedEncoder(Encoder):
    """It works on what another encoder gives, which then runs once for both."""

    base: Encoder

    @abstractmethod
    def derive(self, features: "Features") -> Sequence[Matrix]: ...

    def encode(self, documents: Documents) -> Sequence[Matrix]:
        return self.derive(encode(documents, self.base.views))


@dataclass(frozen=True)
class Features:
    """Some pages, as some views see them."""

    forms: NDArray[np.intp]
    matrices: dict[View, Matrix]
    languages: NDArray[np.object_]

    def __len__(self) -> int:
        return len(self.forms)

    def __getitem__(self, rows: Any) -> "Features":
        matrices = {view: matrix[rows] for view, matrix in self.matrices.items()}
        return Features(self.forms[rows], matrices, self.languages[rows])

    def has(self, view: View) -> NDArray[np.bool_]:
        return self.forms & view.absent_in == 0

    def objects(self, view: View) -> list[Any]:
        return self.dense(view).tolist()

    def dense(self, view: View) -> NDArray[Any]:
        matrix = self.matrices[view]
        assert not isinstance(matrix, SparseRows)
        return matrix

    def sparse(self, view: View) -> SparseRows:
        """A view for code that treats both kinds alike."""
        matrix = self.matrices[view]
        return matrix if isinstance(matrix, SparseRows) else SparseRows.of_dense(matrix)


def encode(documents: Documents, views: Iterable[View]) -> Features:
    """Each encoder runs once, however many of the views are its own."""
    views = list(views)
    has_address = np.array([bool(address.host) for address in documents.addresses], np.bool_)
    forms = NO_MARKUP * ~documents.has_markup + NO_ADDRESS * ~has_address
    features = Features(forms, {}, one_object_each(documents.languages))

    def run(encoder: Encoder) -> None:
        if encoder.views[0] in features.matrices:
            return
        if isinstance(encoder, DerivedEncoder):
            run(encoder.base)
            matrices = encoder.derive(features)
        else:
            matrices = encoder.encode(documents)
        features.matrices.update(zip(encoder.views, matrices, strict=True))

    for encoder in dict.fromkeys(view.encoder for view in views):
        run(encoder)
    return replace(features, matrices={view: features.matrices[view] for view in views})


def encode_objects(items: Iterable[Any], views: Sequence[View]) -> Features:
    """Encode Pages, or HTML as `str`, `bytes`, BeautifulSoup or lxml, in this process."""
    documents, parts = map(as_document, items), list[Features]()
    while len(batch := list(islice(documents, _DOCUMENTS_AT_ONCE))) or not parts:
        parts.append(encode(Documents.of(batch), views))
    return join(parts)


def join(parts: Sequence[Features]) -> Features:
    """The pages of all parts, in order, in arrays of their own."""
    matrices = {view: _join_matrices([part.matrices[view] for part in parts]) for view in parts[0].matrices}
    forms = np.concatenate([part.forms for part in parts])
    return Features(forms, matrices, np.concatenate([part.languages for part in parts]))


def _join_matrices(parts: Sequence[Any]) -> Matrix:
    return SparseRows.join(parts) if isinstance(parts[0], SparseRows) else np.concatenate(parts)


def of_length_one(rows: NDArray[Any]) -> NDArray[np.float32]:
    return (rows / np.linalg.norm(rows, axis=-1, keepdims=True).clip(1e-9)).astype(np.float32)


def one_object_each(objects: Iterable[Any]) -> NDArray[Any]:
    return np.fromiter(objects, object)
