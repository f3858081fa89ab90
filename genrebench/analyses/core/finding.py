"""What `analyze core` found, in a sentence."""

from genrebench.analyses.core.measures import MEASURES
from genrebench.analyses.core.result import CoreResult


def beats_guessing(result: CoreResult) -> bool:
    """Whether the 95% interval of its lead over always guessing the commonest genre lies above zero."""
    return result.lead_over_guessing.interval[0] > 0


def separates(result: CoreResult) -> bool:
    """Whether it also removes half of the errors of guessing."""
    return beats_guessing(result) and result.accuracy >= (1 + result.majority_accuracy) / 2


def finding(result: CoreResult) -> str:
    pair = " and ".join(MEASURES[name] for name in result.best_pair).capitalize()
    figures = (
        f"gets {result.accuracy:.1%} of held-out texts right, against {result.majority_accuracy:.1%} from "
        "always guessing the commonest genre"
    )
    if separates(result):
        return f"{pair} separate these genres best: a tree on two measures {figures}."
    if beats_guessing(result):
        return (
            f"Two measures do not separate these genres well: {pair.lower()} do best, and a tree {figures}."
        )
    chance = ", a lead that may be chance" if result.accuracy > result.majority_accuracy else ""
    verdict = "Two measures do not separate these genres: the tree is no better than guessing."
    return f"{verdict} It {figures}{chance}."
