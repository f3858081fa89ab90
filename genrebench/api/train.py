"""`train`: labelled pages in, a model out."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain

from genrebench.api.inputs import Inputs, palette_and_mask, read, refuse_as_output
from genrebench.api.training_inputs import (
    CorrectedInputs,
    outside_pages_of_piles,
    read_as_outside,
    unlabelled_pages_of_piles,
)
from genrebench.benchmark.splits import with_known_splits
from genrebench.core.errors import InputError
from genrebench.core.mask import Mask
from genrebench.core.page import Page
from genrebench.core.progress import quietly, say
from genrebench.core.sampling import RandomOrder, Reservoir
from genrebench.encoders.pretrained import PretrainedEncoder
from genrebench.io.files import StrPath
from genrebench.io.outputs import claim_file
from genrebench.io.outputs.kinds import MODEL
from genrebench.models.common_form import in_common_form
from genrebench.models.corpus import EncodedPage, labelled, page_digest, sites_of
from genrebench.models.estimator import MOST_TAUGHT, GenreClassifier, most_unlabelled
from genrebench.models.methods import DEFAULT_METHOD, new_classifier
from genrebench.models.model import Model
from genrebench.models.multiview.background import checked_corpora
from genrebench.models.multiview.classifier import DEFAULT_VIEWS
from genrebench.models.multiview.training import LEAST_SITES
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
    encoder: str | None = None,
    keep_encoder: bool = False,
    hold_out: Sequence[str] = (),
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

    `encoder` names a pretrained one on the Hub, or its folder. It teaches the fast views over the unlabelled
    pages, or with `keep_encoder` stays in the model. `hold_out` names public corpora that the model is to
    be tested on, so that it knows nothing of them.
    """
    classifier = _classifier(method, seed, encoder=encoder, keep_encoder=keep_encoder, hold_out=hold_out)
    if method != DEFAULT_METHOD and outside is not None:
        raise InputError(
            f"The method '{method}' cannot learn from pages outside the palette; leave out --outside."
        )
    if sample is not None and unlabelled is None:
        raise InputError("--sample draws from the unlabelled pages; add --unlabelled INPUT, or leave it out.")
    if isinstance(outside, Iterator):
        outside = list(outside)  # they may be read twice

    def read_of_no_genre() -> Iterator[Page]:
        of_piles = outside_pages_of_piles(inputs) if method == DEFAULT_METHOD else ()
        return _without_labels(chain(read_as_outside([] if outside is None else outside), of_piles))

    # Open every input first, so that a wrong name is refused before any work.
    given, of_no_genre = CorrectedInputs(inputs, verdicts), read_of_no_genre()
    pool = read([] if unlabelled is None else unlabelled, sample=sample, seed=seed)
    pool = chain(pool, unlabelled_pages_of_piles(inputs, seed))
    if encoder and not keep_encoder:
        pool = _at_least_one(pool)
    if output is not None:
        for source in (inputs, unlabelled, outside):
            refuse_as_output(output, source)
    with claim_file(output, MODEL):
        palette, mask = given.palette, palette_and_mask(inputs)[1]
        views = classifier.needed_views()
        test_split = _TestSplit()
        pool = test_split.keep_out_of(pool)

        def encoded(pages: Iterable[Page], of_no_genre: Iterable[Page], mask: Mask) -> list[EncodedPage]:
            if not all_splits:
                pages = test_split.set_aside(
                    with_known_splits(pages, "add --all-splits to train on every page")
                )
            inside = test_split.without_copies(encode_pages(labelled(pages), views, mask, jobs))
            return inside + encode_pages(test_split.keep_out_of(of_no_genre), views, mask, jobs)

        def encoded_again(mask: Mask) -> list[EncodedPage]:
            with quietly():
                return encoded(given.read(), read_of_no_genre(), mask)

        known = encoded(given.read(), of_no_genre, mask)
        if method == DEFAULT_METHOD:
            known, mask = in_common_form(known, mask, encoded_again)
        examples = [item for item in known if item.page.labels]
        # Some of the sample will be error pages, or too unlike the genres to be used.
        pool_size = MOST_TAUGHT if encoder and not keep_encoder else most_unlabelled(len(examples)) * 6 // 5
        if encoder:  # it is too slow to read pages that will not be drawn
            pool = _drawn(pool, pool_size, seed)
        pages = TrainingPages(
            replace(palette, name=name or palette.name),
            labelled=examples,
            outside=[item for item in known if not item.page.labels],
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
        if method == DEFAULT_METHOD and (narrow := _genres_of_few_sites(examples)):
            say(
                f"Fewer than {LEAST_SITES} sites hold all pages of {', '.join(narrow)}. Single pages are "
                "held out there, so their figures and confidence may not hold on other sites; add sites."
            )
        if unlearnt := model.scores.get("unlearnt_genres"):
            say(
                f"Not learnt: {', '.join(unlearnt)}. Few of the held-out pages get that label rightly; "
                "add pages from more sites, check their labels, or merge the genre with one like it."
            )
        if output is not None:
            model.save(output)
    return model


def _classifier(
    method: str, seed: int, *, encoder: str | None, keep_encoder: bool, hold_out: Sequence[str]
) -> GenreClassifier:
    classifier = new_classifier(method, seed)
    if keep_encoder and not encoder:
        raise InputError("--keep-encoder needs an encoder to keep; add --encoder NAME.")
    if method != DEFAULT_METHOD and (encoder or hold_out):
        raise InputError(f"--encoder and --hold-out are for the method '{DEFAULT_METHOD}'; leave them out.")
    if hold_out:
        classifier.set_params(hold_out=checked_corpora([hold_out] if isinstance(hold_out, str) else hold_out))
    if encoder:
        (view,) = PretrainedEncoder.named(encoder).views
        classifier.set_params(**{"views": (*DEFAULT_VIEWS, view)} if keep_encoder else {"teacher": view})
    return classifier


def _genres_of_few_sites(pages: list[EncodedPage]) -> list[str]:
    sites = defaultdict[str, list[str]](list)
    for item, site in zip(pages, sites_of(pages), strict=True):
        for genre in item.page.labels:
            sites[genre].append(site)
    return sorted(genre for genre, own in sites.items() if len(set(own)) < min(LEAST_SITES, len(own)))


def _at_least_one(pool: Iterator[Page]) -> Iterator[Page]:
    if (first := next(pool, None)) is None:
        raise InputError(
            "An encoder teaches the fast views on unlabelled pages, and there are none; "
            "add --unlabelled INPUT, or --keep-encoder to keep it in the model."
        )
    return chain([first], pool)


def _drawn(pages: Iterable[Page], size: int, seed: int) -> Iterator[Page]:
    sample = Reservoir[Page](RandomOrder(seed, "unlabelled"), size)
    for page in pages:
        sample.offer(page_digest(page).hex(), page)
    yield from sample.items


def _without_labels(pages: Iterable[Page]) -> Iterator[Page]:
    return (page.with_label(None) for page in pages)


class _TestSplit:
    """The test pages of a benchmark are also in the crawl that it was built from."""

    def __init__(self) -> None:
        self._pages: set[int] = set()
        self._digests: set[bytes] = set()

    def set_aside(self, pages: Iterable[Page]) -> Iterator[Page]:
        left_out, is_first_reading = 0, not self._pages
        for page in pages:
            if page.split == "test":
                left_out += 1
                self._pages.add(self._key(page))
                self._digests.add(page_digest(page))
            else:
                yield page
        if left_out and is_first_reading:
            say(f"The test split ({left_out:,} pages) is left out, so that the model can be tested on it.")

    def without_copies(self, pages: list[EncodedPage]) -> list[EncodedPage]:
        """As `evaluate` does, where an input has one page in two splits."""
        return [page for page in pages if page.digest not in self._digests]

    def keep_out_of(self, pages: Iterable[Page]) -> Iterator[Page]:
        """To be read after `set_aside` has been."""
        return (page for page in pages if not self._pages or self._key(page) not in self._pages)

    @staticmethod
    def _key(page: Page) -> int:
        return hash(page.url or page.html or page.text)
