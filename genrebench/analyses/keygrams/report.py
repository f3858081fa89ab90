"""The report and the tables of `analyze keygrams`."""

from collections.abc import Iterator
from dataclasses import asdict
from itertools import chain, zip_longest

from genrebench.analyses.corpus import Corpus
from genrebench.analyses.keygrams import figures
from genrebench.analyses.keygrams.deletion import MAIN_AMOUNT
from genrebench.analyses.keygrams.profiles import RankedNgram
from genrebench.analyses.keygrams.ranking import FEWEST_GROUPS, FEWEST_USES
from genrebench.analyses.keygrams.result import NETWORK, KeygramsResult, name_of
from genrebench.analyses.keygrams.study import Findings
from genrebench.analyses.output import AnalysisFolder, confusion_figure, corpus_blocks
from genrebench.benchmark.evaluation.comparison import Difference
from genrebench.io.tables import Row
from genrebench.report.accuracy import accuracy_stat
from genrebench.report.blocks import Block, Marked, Notice, Paragraph, Section, Stat, Stats, Table
from genrebench.report.figures import bar_figure

_AT_A_GLANCE, _WITH_EXAMPLES = 12, 30
_KEY_NGRAMS = (
    "Importance is an n-gram's mean attention in a genre, where 1.0 is an even share of its sentence. "
    f"A key n-gram scores above 1.0, occurs at least {FEWEST_USES} times over {FEWEST_GROUPS} or more of the "
    "genre's sites or groups, and is significantly commoner there than elsewhere. Attention favours what "
    "settles a sentence's genre, however rare; log-likelihood favours what is frequent."
)
_COLUMNS = ("genre", "n", "rank", "ngram", "importance", "log_likelihood", "uses", "uses_elsewhere", "groups")


def write_keygrams(folder: AnalysisFolder, findings: Findings) -> None:
    result = findings.result
    folder.write_tables(_tables(findings))
    folder.write_result(result)
    sections = [
        Section("", _summary(result)),
        Section("Key n-grams", list(_key_ngrams(findings))),
        Section("Do they matter?", _deletion(findings)),
        Section("Maps", [figures.map_figure(map, findings.corpus.genres) for map in findings.maps]),
        Section("Profiles", _profiles(findings)),
        Section("Accuracy", _accuracy(result, findings.corpus)),
        Section("Corpus", corpus_blocks(findings.corpus)),
    ]
    subtitle = f"An attentive network on the {name_of(result.ngrams)} of {result.sentences:,} sentences"
    folder.write_report(f"Key n-grams of {result.corpus}", sections, subtitle)


def _summary(result: KeygramsResult) -> list[Block]:
    stats = [accuracy_stat(name[0].upper() + name[1:], scores) for name, scores in result.scores.items()]
    stats.append(Stat("Whole texts", f"{result.text_accuracy:.1%}", "when the network's sentences vote"))
    blocks: list[Block] = [Stats(stats)]
    if result.scores[NETWORK].accuracy_interval[0] <= result.majority_accuracy:
        warning = (
            f"Always naming the commonest genre gets {result.majority_accuracy:.1%}; do not trust the lists."
        )
        blocks.append(Notice(warning, "The network is not clearly better than guessing.", "warning"))
    return blocks


def _key_ngrams(findings: Findings) -> Iterator[Block]:
    yield Paragraph(_KEY_NGRAMS)
    for genre in findings.corpus.genres:
        columns, examples = {}, []
        for n in findings.key_ngrams:
            key = [entry for entry in findings.key_ngrams[n] if entry.genre == genre]
            frequent = [entry for entry in findings.keywords[n] if entry.genre == genre]
            columns[f"Key {name_of((n,))} ({len(key):,})"] = [f"{e.ngram} ({e.importance:.2f})" for e in key]
            columns[f"{name_of((n,)).capitalize()} by log-likelihood"] = [
                f"{entry.ngram} ({entry.log_likelihood:,.0f})" for entry in frequent
            ]
            examples += key[:_WITH_EXAMPLES]
        rows = list(zip_longest(*(cells[:_AT_A_GLANCE] for cells in columns.values()), fillvalue=""))
        yield Table(list(columns), rows, genre) if rows else Paragraph(f"No n-gram is typical of {genre}.")
        if examples:
            lines = [
                (
                    entry.ngram,
                    entry.structure,
                    entry.uses,
                    entry.uses_elsewhere,
                    Marked(*entry.examples[0][1:]),
                )
                for entry in examples
            ]
            headers = ("N-gram", "Word classes", "Uses", "Elsewhere", "Example")
            yield Table(headers, lines, f"Key n-grams of {genre} in context", folded=True)


def _deletion(findings: Findings) -> list[Block]:
    result = findings.result
    cost = result.key_ngram_cost
    verdict = "They do" if cost.interval[0] > 0 else "This corpus does not show it"
    explanation = (
        f"{verdict}. Each fold ranked n-grams on its training sentences, then deleted up to {MAIN_AMOUNT} "
        "for each genre and length from its held-out ones. Deleting random n-grams of like frequency instead "
        f"changes the network's accuracy by {_points(cost)}. Naive Bayes, which has no attention, is a "
        "second judge."
    )
    rows = [
        (d.deleted, d.per_genre_and_n, f"{d.share_of_tokens:.1%}", f"{d.network:.1%}", f"{d.naive_bayes:.1%}")
        for d in result.deletions
    ]
    return [
        Paragraph(explanation),
        figures.deletion_figure(result),
        figures.importance_figure(findings.rankings),
        Table(("Deleted", "Most for each genre and length", "Tokens", "Network", "Naive Bayes"), rows),
    ]


def _profiles(findings: Findings) -> list[Block]:
    richness = "log(types) / log(tokens), on samples of equal size. Higher is richer."
    return [
        *(figures.profile_figure(title, profile) for title, profile in findings.profiles.items()),
        bar_figure(findings.result.herdan_ttr, "Herdan's type/token ratio", richness, "{:.3f}"),
        figures.sentence_length_figure(findings.sentences),
    ]


def _accuracy(result: KeygramsResult, corpus: Corpus) -> list[Block]:
    leads = " and ".join(f"{_points(lead)} against {name}" for name, lead in result.leads.items())
    explanation = (
        f"Sentences are cross-validated in {result.folds} folds, with each site or group on one side. The "
        "length of training and the baselines' settings are chosen inside each fold. The network stands at "
        f"{leads}."
    )
    scores = result.scores[NETWORK]
    counted = "It counts sentences, and lists the texts that hold them."
    blocks: list[Block] = [Paragraph(explanation), confusion_figure(scores, corpus, caption=counted)]
    if result.by_ngrams:
        caption = "One network each, on the first fold alone, so the level differs from that of all folds."
        blocks.append(bar_figure(result.by_ngrams, "Accuracy by n-gram length", caption, "{:.1%}"))
    return blocks


def _points(lead: Difference) -> str:
    low, high = (100 * bound for bound in lead.interval)
    return f"{100 * lead.gain:+.1f} points (95% interval {low:+.1f} to {high:+.1f})"


def _tables(findings: Findings) -> dict[str, list[Row] | None]:
    result, key = findings.result, list(chain(*findings.key_ngrams.values()))
    return {
        "key_ngrams": [_row(entry) for entry in key],
        "keywords": [_row(entry) for entry in chain(*findings.keywords.values())],
        "examples": [
            {"genre": entry.genre, "id": findings.corpus.pages[text].id}
            | dict(zip(("before", "ngram", "after"), context, strict=True))
            for entry in key
            for text, *context in entry.examples
        ],
        "accuracy": [
            {"model": name, "accuracy": scores.accuracy, "macro_f1": scores.macro_f1}
            for name, scores in result.scores.items()
        ],
        "ngram_lengths": [{"ngrams": name, "accuracy": value} for name, value in result.by_ngrams.items()]
        or None,
        "deletion": [asdict(deletion) for deletion in result.deletions],
        "herdan_ttr": [{"genre": genre, "herdan_ttr": value} for genre, value in result.herdan_ttr.items()],
        "profiles": [
            {"profile": title, "genre": genre, "kind": kind, "share": share}
            for title, profile in findings.profiles.items()
            for genre, shares in profile.items()
            for kind, share in shares.items()
        ],
        "map": [
            {"genre": entry.genre, "n": entry.n, "ngram": entry.ngram, "x": x, "y": y, "cluster": cluster}
            for map in findings.maps
            for entry, (x, y), cluster in zip(
                map.entries, map.points.tolist(), map.clusters.tolist(), strict=True
            )
        ],
    }


def _row(entry: RankedNgram) -> Row:
    return {column: getattr(entry, column) for column in (*_COLUMNS, "structure")}
