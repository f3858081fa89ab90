"""Read what a source lists."""

from collections import Counter
from collections.abc import AsyncIterator
from dataclasses import dataclass, field

from genrebench.core.errors import GenrebenchError, InputError
from genrebench.io.crawlstore.store import Member
from genrebench_crawler.net.manners import Refused
from genrebench_crawler.net.urls import home_of
from genrebench_crawler.sources.base import Source
from genrebench_crawler.sources.context import ListingContext, WrongSetting
from genrebench_crawler.sources.xml_files import UnusableXml


@dataclass
class Listing:
    """How reading a source went."""

    members: int = 0
    skipped: dict[str, int] = field(default_factory=dict)  # by reason
    note: str | None = None
    is_whole: bool = False
    is_damaged: bool = False


async def members_of(source: Source, context: ListingContext) -> AsyncIterator[Member]:
    """A fault in the user's own file is raised. One on the web becomes the context's note."""
    filters = source.lists_pages and (source.pattern or source.exclude)
    try:
        async for member in source.members(context):
            if member.must_leave:  # where it leads is not known yet
                yield member
            elif filters and not source.admits(member.url):
                context.skipped["pattern_mismatch"] += 1
            else:
                yield member._replace(url=home_of(member.url)) if source.pick == "home" else member
    except Refused as refusal:
        context.missed(refusal)
    except WrongSetting:
        raise
    except GenrebenchError as error:
        if source.path is None:
            context.unreadable("it", error)
        elif isinstance(error, UnusableXml):
            raise InputError(f"{source.path} {error}") from None
        else:
            raise


def commonest(reasons: Counter[str]) -> str:
    return ", ".join(f"{count:,} {reason}" for reason, count in reasons.most_common(3))


def note_of(context: ListingContext, members: int) -> str | None:
    if context.note or members:
        return context.note
    skipped = commonest(+context.skipped)
    return f"it lists nothing usable ({skipped})" if skipped else "it lists nothing that the recipe asks for"
