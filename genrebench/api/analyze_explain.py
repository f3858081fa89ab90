"""Find the linguistic features that mark each genre."""

from genrebench.analyses.corpus import load_corpus, load_test_corpus
from genrebench.analyses.explain.annotation.parser import require_spacy
from genrebench.analyses.explain.extraction import new_extractor, texts_of
from genrebench.analyses.explain.report import CREDIT, sections
from genrebench.analyses.explain.result import Explanation
from genrebench.analyses.explain.study import run_study
from genrebench.analyses.explain.summary import summarise
from genrebench.analyses.explain.tables import tables_of
from genrebench.analyses.explain.trials import Search
from genrebench.analyses.output import open_folder
from genrebench.api.analysis_input import open_analysis_input
from genrebench.api.inputs import Inputs, as_list
from genrebench.document.main_text import TextChoice
from genrebench.io.files import StrPath


def analyze_explain(
    input: Inputs,
    output: StrPath,
    *,
    test: Inputs | None = None,
    thorough: bool = False,
    seed: int = 0,
    jobs: int | None = None,
    text: TextChoice = "main",
) -> Explanation:
    """Run the study of Vicente et al. (2021) on labelled English texts, and write it to a folder.

    `test` is another collection, to transfer to. `thorough` makes the full search, which takes much longer.
    """
    require_spacy()
    given, extractor = open_analysis_input(input, text), new_extractor()
    given_test = None if test is None else open_analysis_input(test, text, given.mask)
    with open_folder(output, "explain", [*as_list(input), *as_list(test)]) as folder:
        corpus = load_corpus(given, extractor, folder.path, jobs)
        texts = texts_of(corpus)
        test_corpus = (
            load_test_corpus(given_test, extractor, folder.path, corpus, jobs) if given_test else None
        )
        study = run_study(texts, texts_of(test_corpus) if test_corpus else None, Search(thorough, seed, jobs))
        found = summarise(study, corpus, test_corpus)
        folder.write_tables(tables_of(found, corpus, test_corpus))
        folder.write_result(found)
        folder.write_report(
            f"What marks the genres of {corpus.name}", sections(found, corpus, test_corpus), CREDIT
        )
    return found
