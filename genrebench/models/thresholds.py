"""Pick the confidence threshold that reaches a wanted precision."""

from genrebench.core.errors import InputError
from genrebench.core.progress import say
from genrebench.io.files import StrPath
from genrebench.models.model import Model
from genrebench.models.precision import PrecisionCurve
from genrebench.models.scorer import FOREIGN

ABOVE_ALL = 1.1


def thresholds_by_form(model: Model, precision: float | None, verdicts: StrPath | None = None) -> list[float]:
    """For each form of page, and then for each in a foreign language."""
    if precision is None:
        usual, own = model.threshold, {form: each.threshold for form, each in model.form_thresholds.items()}
    else:
        usual, on_verdicts = _threshold_for_precision(model, precision, verdicts)
        curves = {} if on_verdicts else {form: each.curve for form, each in model.form_thresholds.items()}
        own = {form: curve.threshold_for(precision) or ABOVE_ALL for form, curve in curves.items()}
    return [own.get(form, usual) for form in range(2 * FOREIGN)]


def _threshold_for_precision(model: Model, precision: float, verdicts: StrPath | None) -> tuple[float, bool]:
    """Use audit verdicts where there are any, else the model's held-out pages, and say which.

    Also returns whether it was verdicts.
    """
    if not 0 < precision <= 1:
        raise InputError(f"A precision of {precision} is impossible; give a share such as 0.9.")
    name = model.palette.name
    curve = _curve_of_verdicts(model, verdicts) if verdicts else None
    if on_verdicts := curve is not None:
        basis = f"on the verdicts in {verdicts}"
    elif curve := model.scorer.curve:
        basis = (
            "on held-out training pages. The figure holds only within the palette; for a crawl, "
            "give --verdicts from an audit or train with --outside"
            if curve.within_palette
            else "on held-out pages, of which some fit no genre"
        )
        if verdicts:
            say(f"{name}: {verdicts} has no verdict on this model's predictions.")
    else:
        raise InputError(
            f"The model '{name}' has no measured precision; audit its predictions and give --verdicts."
        )
    threshold = curve.threshold_for(precision)
    if threshold is None:
        say(f"{name}: no page gets a label, as no threshold reaches {precision:.1%} precision {basis}.")
        return ABOVE_ALL, on_verdicts
    if threshold < model.threshold and not (
        on_verdicts or model.form_thresholds or "crawl_precision" in model.scores
    ):
        # Training pages say nothing of what else a crawl holds, which only the default guards against.
        say(f"{name}: the default threshold stays, as it already reaches {precision:.1%} precision {basis}.")
        return model.threshold, on_verdicts
    forms = " Each form of page has its own threshold." if model.form_thresholds and not on_verdicts else ""
    say(f"{name}: confidence {threshold:.3f} reaches {precision:.1%} precision {basis}.{forms}")
    return threshold, on_verdicts


def _curve_of_verdicts(model: Model, path: StrPath) -> PrecisionCurve | None:
    from genrebench.io.readers.verdicts import read_verdicts
    from genrebench.ledger.verdicts import sampling_weights, settled

    saved = [verdict for verdict in settled(read_verdicts(path)) if verdict.queue == "sample"]
    verdicts = [
        verdict
        for verdict in saved
        if (verdict.model == model.digest if verdict.model else verdict.palette in (None, model.palette.name))
    ]
    if any(verdict.confidence is None for verdict in verdicts):
        raise InputError(
            f"{path} lacks the `confidence` of each judged page; use the file that `audit` saves."
        )
    if not verdicts:
        if any(verdict.palette == model.palette.name for verdict in saved):
            say(
                f"{path} holds the confidences of another model of {model.palette.name}. To use it, "
                f"predict without it, then run: genrebench audit PREDICTIONS --verdicts {path} -o NEW_FILE"
            )
        return None
    confidence = [verdict.confidence or 0 for verdict in verdicts]
    right = [verdict.verdict == "right" for verdict in verdicts]
    return PrecisionCurve.measure(confidence, right, sampling_weights(verdicts))
