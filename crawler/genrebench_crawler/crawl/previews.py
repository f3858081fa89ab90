"""What a source would yield, judging by its first page."""

from dataclasses import dataclass

from genrebench_crawler.net.urls import page_key
from genrebench_crawler.sampling.plan import Stratum
from genrebench_crawler.sources.context import ListingContext
from genrebench_crawler.sources.listing import members_of, note_of

MOST_COUNTED = 10_000
_EXAMPLES = 10


@dataclass(frozen=True)
class Preview:
    name: str
    kind: str
    genre: str  # or UNLABELLED, or BY_RULE
    members: int  # up to MOST_COUNTED
    examples: list[str]
    skipped: dict[str, int]
    note: str | None


async def preview(stratum: Stratum, context: ListingContext) -> Preview:
    found: dict[str, str] = {}
    async for member in members_of(stratum.source, context):
        found.setdefault(page_key(member.url, member.stamp), f"{member.url} {member.stamp}".rstrip())
        if len(found) == MOST_COUNTED:
            break
    examples, note = list(found.values())[:_EXAMPLES], note_of(context, len(found))
    return Preview(
        name=stratum.name,
        kind=stratum.source.kind,
        genre=stratum.group,
        members=len(found),
        examples=examples,
        skipped=dict(+context.skipped),
        note=note,
    )
