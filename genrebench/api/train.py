"""`train`: labelled pages in, a model out."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain

from genrebench.api.inputs import Inputs, palette_and_mask, read, refuse_as_output
from genrebench.api.training_inputs import (
    outside_pages_of_piles,
    read_as_outside,
    read_corrected,
    unlabelled_pages_of_piles,
)
from genrebench.benchmark.splits import with_known_splits
from genrebench.core.errors import InputError
from genrebench.core.page import Page
from genrebench.core.progress import say
from genrebench.core.sampling import RandomOrder
from genrebench.io.files import StrPath
from genrebench.io.outputs import claim_file
from genrebench.io.outputs.kinds import MODEL
from genrebench.models.corpus import EncodedPage, fingerprint_of, labelled
from genrebench.models.estimator import most_unlabelled
from genrebench.models.methods import DEFAULT_METHOD, new_classifier
from genrebench.models.model import Model
from genrebench.models.training import TrainingPages, fit_model
from genrebench.scale.encoding import encode_pages, sample_encoded


def train(
    inputs: Inputs,
    output: StrPath | None = None,
    *,
    unlabelled: Inputs | None = None,
    outside: Inputs | None = None,
    verdicts: StrPath | Sequence[StrPath] = (),
    method: str = DEFAULT_METHOD,
    name: str | None = None,
    all_splits: bool = False,
    sample: int | None = None,
    seed: int = 0,
    jobs: int | None = None,
) -> Model:
    """Train a model on the labelled pages of the inputs, and save it if there is an `output`.

    `unlabelled` pages are co-trained on; any labels that they carry are ignored. `outside` pages are
    known to fit no genre. Unless `all_splits` is set, the test split's pages are left out of all three.
    With `sample`, only so many of the unlabelled pages are read. A label folder brings its own of both kinds.
    `verdicts` correct or drop wrong labels, as those saved in a benchmark always do.
    """
    classifier = new_classifier(method, seed)
    if method != DEFAULT_METHOD and outside is not None:
        raise InputError(
            f"The method '{method}' cannot learn from pages outside the palette; leave out --outside."
        )
    if sample is not None and unlabelled is None:
        raise InputError("--sample draws from the unlabelled pages; add --unlabelled INPUT, or leave it out.")
    # Open every input first, so that a wrong name is refused before any work.
    given, of_no_genre = read_corrected(inputs, verdicts), read_as_outside([] if outside is None else outside)
    pool = read([] if unlabelled is None else unlabelled, sample=sample, seed=seed)
    pool = chain(pool, unlabelled_pages_of_piles(inputs, seed))
    if method == DEFAULT_METHOD:
        of_no_genre = chain(of_no_genre, outside_pages_of_piles(inputs))
    if output is not None:
        for source in (inputs, unlabelled, outside):
            refuse_as_output(output, source)
    with claim_file(output, MODEL):
        palette, mask = palette_and_mask(inputs)
        views = classifier.needed_views()
        test_split = _TestSplit()
        if not all_splits:
            given = test_split.set_aside(with_known_splits(given, "add --all-splits to train on every page"))
            pool, of_no_genre = test_split.keep_out_of(pool), test_split.keep_out_of(of_no_genre)
        examples = test_split.without_copies(encode_pages(labelled(given), views, mask, jobs))
        # Some of the sample will be error pages, or too unlike the genres to be used.
        pool_size = most_unlabelled(len(examples)) * 6 // 5
        pages = TrainingPages(
            replace(palette, name=name or palette.name),
            labelled=examples,
            outside=encode_pages(_without_labels(of_no_genre), views, mask, jobs),
            unlabelled=sample_encoded(
                _without_labels(pool),
                views,
                mask,
                jobs,
                size=pool_size,
                order=RandomOrder(seed, "unlabelled"),
            ),
            mask=mask,
        )
        if pages.labelled:
            say(f"Training on {len(pages.labelled):,} labelled pages.")
        model = fit_model(classifier, pages)
        if output is not None:
            model.save(output)
    return model


def _without_labels(pages: Iterable[Page]) -> Iterator[Page]:
    return (page.with_label(None) for page in pages)


class _TestSplit:
    """The test pages of a benchmark are also in the crawl that it was built from."""

    def __init__(self) -> None:
        self._pages: set[int] = set()
        self._fingerprints: set[bytes] = set()

    def set_aside(self, pages: Iterable[Page]) -> Iterator[Page]:
        left_out = 0
        for page in pages:
            if page.split == "test":
                left_out += 1
                self._pages.add(self._key(page))
                self._fingerprints.add(fingerprint_of(page))
            else:
                yield page
        if left_out:
            say(f"The test split ({left_out:,} pages) is left out, so that the model can be tested on it.")

    def without_copies(self, pages: list[EncodedPage]) -> list[EncodedPage]:
        """As `evaluate` does, where an input has one page in two splits."""
        return [page for page in pages if page.fingerprint not in self._fingerprints]

    def keep_out_of(self, pages: Iterable[Page]) -> Iterator[Page]:
        """To be read after `set_aside` has been."""
        return (page for page in pages if not self._pages or self._key(page) not in self._pages)

    @staticmethod
    def _key(page: Page) -> int:
        return hash(page.url or page.html or page.text)
