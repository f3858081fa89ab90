"""From the runs of a study to the paper's tables."""

from collections.abc import Iterable, Iterator
from statistics import fmean

import numpy as np
from scipy.stats import spearmanr

from genrebench.analyses.corpus import Corpus
from genrebench.analyses.explain import result
from genrebench.analyses.explain.catalogue import FEATURES, GROUPS, NAMES
from genrebench.analyses.explain.classifiers import CLASSIFIERS
from genrebench.analyses.explain.selection import count_votes, genre_weights
from genrebench.analyses.explain.study import LENGTH_ALONE, MAIN, MODELS, SELECTED, Study
from genrebench.analyses.explain.trials import LENGTH, NO_ANSWER, RATES, Indices, Matrix
from genrebench.benchmark.evaluation.scores import Scores, score


def summarise(study: Study, corpus: Corpus, test_corpus: Corpus | None) -> result.Explanation:
    texts, test, search = study.texts, study.test, study.whole.split.search
    genres, test_ids = corpus.genres, test_corpus.ids if test_corpus else []
    held_out = {
        model: score(
            texts.labels,
            study.held_out(run.by_model[model] for run in study.folds),
            genres,
            texts.groups,
            ids=corpus.ids,
        )
        for model in MODELS
    }
    transfer = {
        model: score(test.labels, study.whole.by_model[model], genres, test.groups, ids=test_ids)
        if test
        else None
        for model in MODELS
    }
    models = {model: _model_row(model, held_out[model], transfer[model]) for model in MODELS}
    return result.Explanation(
        accuracy=models[MAIN].accuracy,
        length_accuracy=models[LENGTH_ALONE].accuracy,
        selected_accuracy=models[SELECTED].accuracy,
        transfer_accuracy=models[MAIN].transfer_accuracy,
        classifier=study.whole.best[0].name,
        scores=held_out[MAIN],
        transfer=transfer[MAIN],
        protocol={
            "texts": len(texts.labels),
            "folds": len(study.folds),
            "thorough": search.thorough,
            "seed": search.seed,
            "classifier_by_fold": [run.best[0].name for run in study.folds],
        },
        median_words={
            genre: float(np.median(texts.values[texts.labels == index, LENGTH[0]]))
            for index, genre in enumerate(genres)
        },
        models=list(models.values()),
        classifiers=sorted(_classifier_rows(study, genres), key=lambda row: -(row.accuracy or 0)),
        tuned=list(_tuned_rows(study)),
        groups=list(_group_rows(study)),
        curves=list(_curve_rows(study)),
        selected=list(_selected_rows(study)),
        weights=list(_weight_rows(study, genres)),
    )


def _model_row(model: str, scores: Scores, transfer: Scores | None) -> result.ModelRow:
    transferred = (transfer.accuracy, transfer.macro_f1) if transfer else (None, None)
    return result.ModelRow(model, scores.accuracy, scores.macro_f1, *transferred)


def _accuracy(study: Study, answers_by_fold: Iterable[Indices]) -> float:
    return float(np.mean(study.held_out(answers_by_fold) == study.texts.labels))


def _classifier_rows(study: Study, genres: list[str]) -> Iterator[result.ClassifierRow]:
    for name in CLASSIFIERS:
        answers = study.held_out(run.screened[name].answers for run in study.folds)
        if NO_ANSWER in answers:
            yield result.ClassifierRow(name, None, None, None, None)
            continue
        scores = score(study.texts.labels, answers, genres)
        precision = fmean(genre.precision for genre in scores.per_genre.values())
        recall = fmean(genre.recall for genre in scores.per_genre.values())
        yield result.ClassifierRow(name, precision, recall, scores.macro_f1, scores.accuracy)


def _tuned_rows(study: Study) -> Iterator[result.TunedRow]:
    for best in study.whole.best:
        accuracy = _accuracy(study, (run.tuned[best.name].answers for run in study.folds))
        transfer = float(np.mean(best.answers == study.test.labels)) if study.test else None
        yield result.TunedRow(best.name, best.settings, best.inner_accuracy, accuracy, transfer)


def _group_rows(study: Study) -> Iterator[result.GroupRow]:
    for group, columns in GROUPS.items():
        for best in study.whole.best:
            accuracy = _accuracy(study, (run.by_group[group, best.name] for run in study.folds))
            yield result.GroupRow(group, len(columns), best.name, accuracy)


def _curve_rows(study: Study) -> Iterator[result.CurveRow]:
    for method, choice in study.whole.choices.items():
        for size, (column, accuracy) in enumerate(zip(choice.columns, choice.curve, strict=True), 1):
            yield result.CurveRow(method, size, NAMES[column], accuracy)


def _selected_rows(study: Study) -> Iterator[result.SelectedRow]:
    values, by_fold = study.texts.values, [run.selected for run in study.folds]
    for vote in count_votes(study.whole.choices.values()):
        yield result.SelectedRow(
            feature=NAMES[vote.column],
            description=FEATURES[vote.column].description,
            coefficient=vote.coefficient,
            votes=vote.votes,
            mean_importance=vote.mean_importance,
            folds_that_select_it=sum(vote.column in selected for selected in by_fold),
            correlation_with_length=_rank_correlation(values[:, vote.column], values[:, LENGTH[0]]),
        )


def _rank_correlation(one: Matrix, other: Matrix) -> float:
    return float(spearmanr(one, other).statistic) if np.ptp(one) and np.ptp(other) else 0.0


def _weight_rows(study: Study, genres: list[str]) -> Iterator[result.WeightRow]:
    columns = study.whole.selected
    weights, *by_fold = (
        genre_weights(run.split, columns, len(genres)) for run in (study.whole, *study.folds)
    )
    agreeing = (np.sign(by_fold) == np.sign(weights)).sum(axis=0)
    of_rates = genre_weights(study.whole.split, [RATES[column] for column in columns], len(genres))
    for index, genre in enumerate(genres):
        is_own = study.texts.labels == index
        for place in np.argsort(-weights[index], kind="stable"):
            values = study.texts.values[:, columns[place]]
            yield result.WeightRow(
                genre=genre,
                feature=NAMES[columns[place]],
                weight=float(weights[index, place]),
                folds_with_this_sign=int(agreeing[index, place]),
                weight_per_1000_words=float(of_rates[index, place]),
                mean=float(values[is_own].mean()),
                mean_of_other_genres=float(values[~is_own].mean()),
            )
