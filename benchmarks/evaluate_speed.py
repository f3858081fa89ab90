"""`evaluate`, 10 × 10 folds on ki04 with its baselines, beside scikit-learn on character 4-grams; one core.

The peers are handed the text. They run one repeat, counted ten times, as each repeat is the same work.
"""

from sklearn.feature_extraction.text import HashingVectorizer, TfidfTransformer, TfidfVectorizer
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC
from threadpoolctl import threadpool_limits

import genrebench
from benchmarks.corpora import corpus
from benchmarks.timing import best_seconds
from genrebench.cli.output import print_table
from genrebench.document.document import parse

REPEATS = 10


def main() -> None:
    pages = list(genrebench.read(corpus("ki04")))
    texts, labels = [parse(page).text for page in pages], [page.label for page in pages]
    folds = StratifiedKFold(10, shuffle=True, random_state=0)
    usual = make_pipeline(
        TfidfVectorizer(analyzer="char", ngram_range=(4, 4), sublinear_tf=True), LinearSVC()
    )
    hashed = HashingVectorizer(
        analyzer="char", ngram_range=(4, 4), alternate_sign=False, norm=None
    ).transform(texts)
    on_hashed = make_pipeline(TfidfTransformer(sublinear_tf=True), LinearSVC())
    works = {
        "genrebench": lambda: genrebench.evaluate(corpus("ki04"), split="random", repeats=REPEATS, jobs=1),
        "TfidfVectorizer and LinearSVC": lambda: cross_val_score(usual, texts, labels, cv=folds),
        "the same on 4-grams hashed beforehand": lambda: cross_val_score(on_hashed, hashed, labels, cv=folds),
    }
    with threadpool_limits(1):
        seconds = best_seconds(works, rounds=1)
    ours = seconds.pop("genrebench")
    rows = [
        (name, round(REPEATS * taken), f"{REPEATS * taken / ours:.1f}") for name, taken in seconds.items()
    ]
    print_table(
        ("work", "seconds", "times genrebench's time"), [("genrebench evaluate", round(ours), None), *rows]
    )


if __name__ == "__main__":
    main()
