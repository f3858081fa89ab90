"""What the health check found."""

from dataclasses import dataclass, field

from genrebench.core.errors import InputError
from genrebench.core.label_sets import LabelCell
from genrebench.io.readers.benchmark_folder import INFO_FILE, BenchmarkInfo


@dataclass(frozen=True)
class Finding:
    """A fault, in plain words and with its remedy."""

    kind: str
    text: str  # names no page, site, source or word, so it can always be published
    genre: str | None = None
    details: str = ""  # those names

    def __str__(self) -> str:
        return f"{self.text} {self.details}".strip()


@dataclass(frozen=True)
class GenreSpread:
    genre: str
    pages: int
    sites: int
    sources: int
    largest_site_share: float
    platform: str | None  # the hosting platform with most of the genre's pages
    platform_share: float


@dataclass(frozen=True)
class Shortcut:
    """How often the label is guessed from one thing alone."""

    cue: str
    accuracy: float


@dataclass(frozen=True)
class HeldOutSource:
    """How many of a source's pages are recognised when training has seen none of them, and when it has."""

    genre: str
    source: str
    pages: int
    accuracy: float
    usual_accuracy: float


@dataclass(frozen=True)
class Suspect:
    """A page that a model trained on other sites puts in another genre."""

    id: str
    url: str | None
    label: LabelCell
    likely: str
    probability: float  # of `likely`


@dataclass(frozen=True)
class BarePage:
    """A page with next to no content."""

    id: str
    url: str | None
    label: LabelCell
    reason: str  # one for which a crawl rejects a page, or `little_text`


@dataclass(frozen=True)
class Baseline:
    """A method trained on `train` and `validation`, and scored on `test`."""

    method: str
    accuracy: float
    accuracy_interval: tuple[float, float]
    macro_f1: float
    train_pages: int
    test_pages: int
    micro_f1: float | None = None  # stored since format 3
    micro_f1_interval: tuple[float, float] | None = None


@dataclass(frozen=True)
class Health:
    findings: list[Finding]
    genres: list[GenreSpread]
    shortcuts: list[Shortcut]
    sampled_pages: int = 0  # how many the checks with a model saw
    accuracy: float | None = None  # of the default method on those, in folds by site
    held_out_sources: list[HeldOutSource] = field(default_factory=list)
    suspects: list[Suspect] = field(default_factory=list)  # the likeliest error first
    baselines: list[Baseline] = field(default_factory=list)
    bare_pages: list[BarePage] = field(default_factory=list)


def stored_health(info: BenchmarkInfo) -> Health | None:
    from pydantic import TypeAdapter, ValidationError

    try:
        return None if info.health is None else TypeAdapter(Health).validate_python(info.health)
    except ValidationError:
        raise InputError(f"The health check in {INFO_FILE} is damaged; build the benchmark again.") from None
