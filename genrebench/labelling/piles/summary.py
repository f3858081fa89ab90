"""What a label folder holds."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from genrebench.core.label_origins import ORIGINS, WORDING
from genrebench.labelling.piles.estimate import Estimate
from genrebench.labelling.piles.workbench import Workbench
from genrebench.ledger.agreement import Agreement, agreement_of
from genrebench.ledger.annotations import NO_GENRE


@dataclass(frozen=True)
class LabelSummary:
    folder: Path
    pages: int
    labelled: int
    genres: dict[str, dict[str, int]]  # labels by genre, with "none", and then by origin
    estimate: Estimate | None = None
    agreement: Agreement | None = None  # once two people have labelled the same page

    def remarks(self) -> list[str]:
        return [self.agreement.sentence("pages that several of them labelled")] if self.agreement else []

    def table(self) -> tuple[list[str], list[list[object]], str]:
        """Headers, rows and title."""
        origins = [origin for origin in ORIGINS if any(origin in counts for counts in self.genres.values())]
        rows: list[list[object]] = [
            [genre, *(counts.get(origin, 0) for origin in origins)] for genre, counts in self.genres.items()
        ]
        headers = ["Genre", *(WORDING[origin].capitalize() for origin in origins)]
        return headers, rows, f"{self.labelled:,} of {self.pages:,} pages labelled"


def summary_of(workbench: Workbench, estimate: Estimate | None = None) -> LabelSummary:
    labels, labelling = workbench.labels(), workbench.labelling
    genres = {genre: Counter[str]() for genre in (*labelling.palette.names, NO_GENRE)}
    for label in labels.values():
        for genre in label.names:
            genres.setdefault(genre, Counter())[label.origin] += 1
    counts = {genre: dict(origins) for genre, origins in genres.items()}
    agreement = agreement_of(labelling.settlements().values())
    return LabelSummary(labelling.folder, len(workbench.order), len(labels), counts, estimate, agreement)
