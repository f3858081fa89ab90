"""`train`: labelled pages in, a model out."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from genrebench.api.inputs import Inputs, palette_and_mask, read, refuse_as_output
from genrebench.core.errors import InputError
from genrebench.core.page import Page
from genrebench.core.progress import say
from genrebench.io.files import StrPath
from genrebench.io.outputs import claim_file
from genrebench.io.outputs.kinds import MODEL
from genrebench.models.corpus import labelled, sample_pages
from genrebench.models.methods import DEFAULT_METHOD, new_classifier
from genrebench.models.model import Model
from genrebench.models.training import TrainingPages, fit_model
from genrebench.scale.encoding import encode_pages

_UNLABELLED_SAMPLE = 3000


def train(
    inputs: Inputs,
    output: StrPath | None = None,
    *,
    unlabelled: Inputs | None = None,
    outside: Inputs | None = None,
    method: str = DEFAULT_METHOD,
    name: str | None = None,
    all_splits: bool = False,
    seed: int = 0,
    jobs: int | None = None,
) -> Model:
    """Train a model on the labelled pages of the inputs, and save it if there is an `output`.

    `unlabelled` pages are co-trained on; any labels that they carry are ignored. `outside` pages are
    known to fit no genre. A benchmark's test split is left out unless `all_splits` is set.
    """
    classifier = new_classifier(method, seed)
    if method != DEFAULT_METHOD and outside is not None:
        raise InputError(
            f"The method '{method}' cannot learn from pages outside the palette; leave out --outside."
        )
    # Open every input first, so that a wrong name is refused before any work.
    given, pool, strangers = (
        read([] if source is None else source) for source in (inputs, unlabelled, outside)
    )
    if output is not None:
        for source in (inputs, unlabelled, outside):
            refuse_as_output(output, source)
    with claim_file(output, MODEL):
        palette, mask = palette_and_mask(inputs)
        encode = classifier.scorer_type.encode
        pages = TrainingPages(
            replace(palette, name=name or palette.name),
            labelled=encode_pages(
                labelled(given if all_splits else _without_test_split(given)), encode, mask, jobs
            ),
            outside=encode_pages(_without_labels(strangers), encode, mask, jobs),
            unlabelled=encode_pages(
                sample_pages(_without_labels(pool), _UNLABELLED_SAMPLE, seed), encode, mask, jobs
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
    return (replace(page, label=None) for page in pages)


def _without_test_split(pages: Iterable[Page]) -> Iterator[Page]:
    left_out = 0
    for page in pages:
        if page.split == "test":
            left_out += 1
        else:
            yield page
    if left_out:
        say(f"The test split ({left_out:,} pages) is left out, so that the model can be tested on it.")
