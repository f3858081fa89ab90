"""The rule behind a label, apart from its evidence, which may quote the page."""

PAGE_RULES = ("title", "schema")  # the page names its own genre
_SOURCE_RULES = ("portal", "list", "sitemap", "feed", "curlie", "wayback", "commoncrawl", "warc")


def rule_of(evidence: str | None) -> str | None:
    """One of the crawler's rules, or "other" for evidence that came with the input."""
    if not evidence:
        return None
    rule = evidence.partition(":")[0]
    return rule if rule in PAGE_RULES + _SOURCE_RULES else "other"


def is_crawlers_rule(evidence: str | None) -> bool:
    return rule_of(evidence) in PAGE_RULES + _SOURCE_RULES
