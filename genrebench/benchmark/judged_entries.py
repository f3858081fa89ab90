"""Which pages of a build's input the verdicts speak of."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from genrebench.benchmark.spool import Entry
from genrebench.io.readers.judged_pages import JudgedPages, PageKeys
from genrebench.io.readers.verdicts import Verdict

Matches = dict[Verdict, list[Entry]]

_ROW_ID = re.compile(r"(?P<file>.+):(?P<row>[0-9]+)", re.DOTALL)


def match_verdicts(verdicts: Sequence[Verdict], entries: Sequence[Entry]) -> Matches:
    """Verdicts that name no entry are left out."""
    matches = _match(verdicts, entries)
    # Version 0.1 saved no hash, so a page that it dropped is known only as a row of a file.
    new_names = _renamed_files(matches)
    guesses = {
        verdict: replace(verdict, id=f"{new_names[found['file']]}:{found['row']}")
        for verdict in verdicts
        if verdict not in matches and (found := _ROW_ID.fullmatch(verdict.id)) and found["file"] in new_names
    }
    guessed = _match(list(guesses.values()), entries)
    return matches | {verdict: guessed[guess] for verdict, guess in guesses.items() if guess in guessed}


def as_built(matches: Matches) -> dict[Verdict, Verdict]:
    """Each verdict with the id, address and hash that its page has in the new benchmark."""
    updated = {}
    for verdict, entries in matches.items():
        entry = next((entry for entry in entries if verdict.label in entry.page.labels), entries[0])
        content = entry.fingerprint.verdict_hashes[0]
        updated[verdict] = replace(verdict, id=entry.page.id, url=entry.page.url, content_sha256=content)
    return updated


def _match(verdicts: Sequence[Verdict], entries: Sequence[Entry]) -> Matches:
    pages = JudgedPages[Entry](verdicts)
    for entry in entries if verdicts else ():
        pages.add(PageKeys(entry.page.id, entry.page.url, entry.fingerprint.verdict_hashes), entry)
    return {verdict: found for verdict in verdicts if (found := pages.of(verdict))}


def _renamed_files(matches: Matches) -> dict[str, str]:
    """The new name of each table whose judged pages are all in their old rows."""
    names = defaultdict[str, set[str | None]](set)
    for verdict, entries in matches.items():
        if old := _ROW_ID.fullmatch(verdict.id):
            new = _ROW_ID.fullmatch(entries[0].page.id)
            names[old["file"]].add(new["file"] if new and new["row"] == old["row"] else None)
    return {old: name for old, new in names.items() if len(new) == 1 and (name := next(iter(new)))}
