"""Seeded random histories: what `audit` and `label` report is what `build` and `train` apply."""

import random
from collections import Counter, defaultdict

import pytest

import genrebench
from genrebench.api.training_inputs import CorrectedInputs
from tests.ledger.tables import GENRES, build, exported, labels_in, name_of, pile, saved, take_in, texts

PEOPLE = ("ann", "bo", None)


def commonest(values):
    ranked = Counter(values).most_common(2)
    return ranked[0][0] if len(ranked) == 1 or (ranked and ranked[0][1] > ranked[1][1]) else None


class Rules:
    """The manual's rules, written apart from the product's."""

    def __init__(self):
        self.votes, self.rulings = defaultdict(dict), {}

    def add(self, page, who, answer, is_ruling):
        if is_ruling:
            self.rulings[page] = answer
        else:
            self.votes[page][who] = answer

    def deciding(self, page):
        return [self.rulings[page]] if page in self.rulings else list(self.votes[page].values())

    def after_verdicts(self, page, label):
        if commonest(verdict for verdict, _ in self.deciding(page)) != "wrong":
            return label
        return commonest(correction for _, correction in self.deciding(page) if correction)


def trained_on(source, verdicts=()):
    return {name_of(page): sorted(page.labels) for page in CorrectedInputs(source, verdicts).read()}


@pytest.mark.parametrize("seed", range(6))
def test_build_and_train_apply_the_verdicts_that_audit_reports(tmp_path, seed):
    draw, rows, rules, bench = random.Random(seed), texts(), Rules(), tmp_path / "bench"
    source = saved(tmp_path / "first.csv", rows)
    build(source, bench, mask="secret")
    sample, sheets = exported(bench, tmp_path / "sample.csv"), []
    for step in range(30):
        (bench / "report.html").unlink(missing_ok=True)  # which each audit would draw again
        action = draw.choices(["judge", "repeat", "rebuild"], [12, 3, 1])[0]
        if action == "rebuild":
            source = saved(tmp_path / f"renamed{step}.csv", draw.sample(rows, len(rows)))
            build(source, bench)
        elif action == "repeat" and sheets:
            genrebench.audit(bench, **draw.choice(sheets))
        else:
            who, queue = draw.choice(PEOPLE), draw.choice(["sample", "sample", "suspects", "disagreements"])
            filled = []
            for page, label in draw.sample(sorted(sample)[:6], draw.randint(1, 3)):
                corrections = [("wrong", genre) for genre in GENRES if genre != label]
                answer = draw.choice([("right", None), ("unsure", None), ("wrong", None), *corrections])
                rules.add(page, who, answer, queue == "disagreements")
                cells = {"verdict": answer[0], "correct_label": answer[1], "queue": queue}
                filled.append(sample[page, label] | cells)
            sheets.append({"verdicts": saved(tmp_path / f"{step}.csv", filled), "annotator": who})
            genrebench.audit(bench, **sheets[-1])

    outcomes = {page: (label, rules.after_verdicts(page, label)) for page, label in sample}
    expected = {page: [after] for page, (_, after) in outcomes.items() if after}
    changes = Counter((before, after) for before, after in outcomes.values() if before != after)
    assert changes

    def reported():
        repairs = genrebench.audit(bench, verdicts=bench / "verdicts.jsonl").repairs
        return Counter((*each.labels, next(iter(each.repaired_labels), None)) for each in repairs)

    assert reported() == changes
    assert trained_on(source, bench / "verdicts.jsonl") == expected
    still_stored = {page: labels for page, labels in expected.items() if page in labels_in(bench)}
    assert trained_on(bench) == still_stored
    assert labels_in(build(bench, tmp_path / "copy").folder) == still_stored
    assert labels_in(build(source, bench).folder) == expected
    assert reported() == changes
    model = genrebench.train(bench, all_splits=True, jobs=1)
    assert model.pages == Counter(label for [label] in expected.values())


@pytest.mark.parametrize("seed", range(4))
def test_build_and_train_apply_the_labels_that_label_reports(tmp_path, seed):
    draw, rules, sheets = random.Random(seed), Rules(), []
    folder, blank = pile(tmp_path, texts(12))
    for step in range(16):
        if sheets and draw.random() < 0.25:
            sheet, options = draw.choice(sheets)
        else:
            options = {"annotator": draw.choice(PEOPLE), "disagreements": draw.random() < 0.15}
            answers = {page: draw.choice([*GENRES, "none"]) for page in draw.sample(sorted(blank), 4)}
            for page, answer in answers.items():
                rules.add(page, options["annotator"], answer, options["disagreements"])
            sheet = saved(
                tmp_path / f"{step}.csv", [blank[page] | {"label": answers[page]} for page in answers]
            )
            sheets.append((sheet, options))
        summary = take_in(folder, sheet, **options)

    finals = {page: answer for page in blank if (answer := commonest(rules.deciding(page)))}
    expected = {page: [genre] for page, genre in finals.items() if genre != "none"}
    assert {genre: own["person"] for genre, own in summary.genres.items() if own} == Counter(finals.values())
    disputed = {page for page in blank if len(set(rules.votes[page].values())) > 1}
    assert summary.agreement.open_disagreements == len(disputed - rules.rulings.keys())
    assert labels_in(build(folder, tmp_path / "bench").folder) == expected
    assert genrebench.train(folder, jobs=1).pages == Counter(genre for [genre] in expected.values())
