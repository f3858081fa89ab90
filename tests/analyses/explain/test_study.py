"""The experiment, on made-up feature values whose truth is known."""

import numpy as np
import pytest

from genrebench.analyses.explain import study
from genrebench.analyses.explain.catalogue import NAMES
from genrebench.analyses.explain.classifiers import CLASSIFIERS, new_classifier
from genrebench.analyses.explain.rankings import METHODS, importances
from genrebench.analyses.explain.selection import Choice, choose, count_votes, genre_weights, until_stable
from genrebench.analyses.explain.trials import ALL, NO_ANSWER, RATES, Search, Split, Texts, Trial, with_rates
from genrebench.analyses.explain.tuning import Candidate, tune
from tests.processes import living_children

pytestmark = pytest.mark.filterwarnings("ignore")
TELLING = NAMES.index("c_commas")


def made_up(size, seed=0):
    """Noise, but for commas, of which the rarer genre 1 has many."""
    random = np.random.default_rng(seed)
    labels = (np.arange(size) % 3 == 0).astype(np.intp)
    measured = random.poisson(20, (size, len(NAMES) + 1)).astype(float)
    measured[:, TELLING] += 200 * labels
    return Texts(with_rates(measured), labels, np.arange(size).astype(str))


@pytest.fixture(scope="module")
def split():
    return Split(made_up(90), made_up(30, seed=1), Search())


def test_there_are_as_many_classifiers_and_methods_as_in_the_paper():
    assert (len(CLASSIFIERS), len(METHODS)) == (16 + 1, 16)


@pytest.mark.parametrize("method", METHODS)
def test_each_method_ranks_the_telling_feature_first(split, method):
    if method == "XGBoost":
        pytest.importorskip("xgboost")
    scores = importances(split, method)
    assert scores.argmax() == TELLING
    assert (scores.min() >= 0, scores.max()) == (True, 1)


@pytest.mark.parametrize("name", CLASSIFIERS)
def test_every_setting_of_the_thorough_search_can_be_fitted(split, name):
    assert len(CLASSIFIERS[name].settings(True)) >= len(CLASSIFIERS[name].settings(False))
    for settings in CLASSIFIERS[name].settings(True):
        assert NO_ANSWER not in split.outer.predict(new_classifier(name, 0, **settings), [0, TELLING])


def test_no_choice_depends_on_the_test_texts(split):
    strange = made_up(30, seed=2)
    other = Split(made_up(90), Texts(strange.values * 50, 1 - strange.labels, strange.groups), Search())
    tuned = [tune(each, "Ridge") for each in (split, other)]
    assert (tuned[0].settings, tuned[0].inner_accuracy) == (tuned[1].settings, tuned[1].inner_accuracy)
    for method in ("ANOVA", "Permutation importance", "RFE, perceptron"):
        assert choose(split, method, tuned[:1]) == choose(other, method, tuned[1:])


def test_workers_give_the_same_study_and_end_with_it(monkeypatch):
    monkeypatch.setattr(study, "FOLDS", 2)
    monkeypatch.setattr(study, "CLASSIFIERS", ["Ridge"])
    monkeypatch.setattr(study, "METHODS", ["ANOVA"])
    before = set(living_children())
    alone, shared = (study.run_study(made_up(18), None, Search(jobs=jobs)) for jobs in (1, 2))
    assert set(living_children()) <= before
    assert alone.whole.choices == shared.whole.choices
    for model in study.MODELS:
        assert alone.folds[0].by_model[model].tolist() == shared.folds[0].by_model[model].tolist()


def test_only_training_texts_are_oversampled(split):
    assert np.bincount(split.outer.training_data(ALL)[1]).tolist() == [60, 60]
    assert np.bincount(split.outer.test_labels).tolist() == [20, 10]


def test_a_thorough_search_also_finds_the_telling_feature():
    split = Split(made_up(60), made_up(9, seed=1), Search(thorough=True))
    judges = [Candidate("Decision tree", {}, 1.0, np.empty(0))]
    choice = choose(split, "RFE, linear regression", judges)
    assert len(split.inner) == 5
    assert (choice.columns[0], choice.curve) == (TELLING, [1.0] * 5)


def test_a_classifier_that_cannot_be_fitted_gives_no_answers():
    trial = Trial(made_up(3), made_up(2), 0)
    assert trial.predict(new_classifier("Nearest neighbours", 0), ALL).tolist() == [NO_ANSWER] * 2


def test_the_curve_ends_with_the_first_stable_window():
    rising, level = [0.5, 0.7, 0.8], [0.9, 0.902, 0.901, 0.903, 0.9]
    assert until_stable([*rising, *level, 0.99]) == rising + level
    assert until_stable([0.5, 0.6] * 4) == [0.5, 0.6] * 4


def test_the_coefficient_is_votes_times_mean_importance():
    votes = count_votes([Choice([7, 3], [1.0, 0.5], []), Choice([3, 9], [1.0, 0.2], [])])
    assert [(vote.column, vote.votes, vote.coefficient) for vote in votes] == [
        (3, 2, 1.5),
        (7, 1, 1),
        (9, 1, 0.2),
    ]


def test_weights_are_signed_for_both_of_two_genres(split):
    weights = genre_weights(split, [0, TELLING], 2)
    assert weights[1, 1] > 5 * abs(weights[1, 0])
    assert weights[0, 1] == -weights[1, 1]


def test_rates_divide_only_the_counts():
    rates = dict(zip(NAMES, with_rates(np.array([[2.0] * len(NAMES) + [500]]))[0, RATES], strict=True))
    assert (rates["c_commas"], rates["commas_per_sent"], rates["predominant_time"]) == (4, 2, 2)


def test_weights_hardly_depend_on_the_seed():
    splits = [Split(made_up(90), made_up(3), Search(seed=seed)) for seed in (0, 1)]
    one, other = (genre_weights(split, [0, 1, 2, TELLING], 2) for split in splits)
    assert one == pytest.approx(other, abs=0.1)
