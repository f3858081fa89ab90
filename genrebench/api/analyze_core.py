"""`analyze core`: tell genres apart by two simple measures."""

from genrebench.analyses.core.report import write_core
from genrebench.analyses.core.result import CoreResult
from genrebench.analyses.core.study import Study
from genrebench.analyses.core.texts import load_test_texts, load_texts
from genrebench.analyses.output import open_folder
from genrebench.api.analysis_input import open_analysis_input
from genrebench.api.inputs import Inputs, as_list
from genrebench.core.errors import InputError
from genrebench.document.main_text import TextChoice
from genrebench.io.files import StrPath

_NARROWEST_WINDOW = 10


def analyze_core(
    input: Inputs,
    output: StrPath,
    test: Inputs | None = None,
    *,
    window: int | None = None,
    min_leaf: int | None = None,
    seed: int = 0,
    jobs: int | None = None,
    text: TextChoice = "main",
) -> CoreResult:
    """Find the pair of measures that best separates the genres, and write the report to `output`.

    `test` is a second labelled input to try the tree on. `window` (in words, for the type/token and hapax
    ratios) and `min_leaf` (in texts) are the paper's 250 and 30, or less for short texts and small corpora.
    """
    if window is not None and window < _NARROWEST_WINDOW:
        raise InputError(f"The window is {window} words; give {_NARROWEST_WINDOW} or more.")
    if min_leaf is not None and min_leaf < 1:
        raise InputError(f"min_leaf is {min_leaf}; give 1 or more.")
    given = open_analysis_input(input, text)
    given_test = None if test is None else open_analysis_input(test, text, given.mask)
    with open_folder(output, "core", [*as_list(input), *as_list(test)]) as folder:
        texts = load_texts(given, folder.path, window, jobs)
        test_texts = load_test_texts(given_test, folder.path, texts, jobs) if given_test else None
        study = Study(texts, test_texts, min_leaf, seed)
        result = study.run()
        write_core(folder, study, result)
    return result
