"""The lines that a shell shows. Each must fit as a whole: "Front loading washer" waits for nothing."""

import re

from genrebench.document.notices import WAITING, any_line

_LONGEST_LINE = 160
_END_OF_A_CLAUSE = r"[.,!…:;。，、()]+| [-–—] "

_WAITS = any_line(rf"""
    {WAITING}(?: ?\d+ ?%|です| please(?: wait)?)?
    (?:the )?(?:page|content|app|application|data) is loading|loading (?:page|content|app|application|data)
    (?:die )?(?:seite|inhalte?|daten|anwendung) w(?:ird|erden) geladen
    please wait (?:a moment|while (?:we (?:load|fetch) [\w ]+|[\w ]+ (?:loads?|(?:is|are) loading)))
    (?:please enable|you need to enable|this (?:app|page|site|website) requires) javascript(?: to [\w ]+)?
""")
# Without dots or a "please wait" after it, "Loading dock" is a name.
_NAMES_WHAT_IT_LOADS = any_line(r"""
    (?:loading|fetching|lade|chargement|cargando|carregando|caricamento|ładowanie|загрузка)(?: [\w']+){1,3}
    \w+ w(?:ird|erden) geladen
""")
_ASKS_FOR_PATIENCE = any_line(r"""
    (?:this|it) (?:may|might|can|could|will|should) (?:only )?take (?:a|a few|some|up to \w+) \w+
    if (?:nothing happens|(?:it|th(?:e|is) page) (?:does not|doesn't|fails to) load)
    (?:please )?(?:refresh|reload)(?: (?:the|this|your) (?:page|browser))?|please
    thanks? (?:you )?for your patience
    por favor(?: espere)?|espere(?: por favor)?|merci de patienter|einen moment(?: bitte)?|пожалуйста|\d+ ?%
""")
_SMALL_PRINT_OR_GAP = any_line(r"""
    (?:©|copyright (?:©|\(c\)|\d{4}))[^.]{0,60}\.?(?: all rights reserved\.?)?|all rights reserved\.?
    (?:my |your |shopping )?(?:cart|basket|bag)\W*0(?: items)?\W*
    \{\{[^{}]*\}\}
""")


def is_waiting_message(line: str) -> bool:
    clauses = [clause for clause in _clauses(line) if not re.fullmatch(_ASKS_FOR_PATIENCE, clause)]
    others = [clause for clause in clauses if not re.fullmatch(_WAITS, clause)]
    if len(others) == len(clauses) and not (clauses and line.endswith(("...", "…"))):
        return False
    return all(re.fullmatch(_NAMES_WHAT_IT_LOADS, clause) for clause in others)


def is_filler(line: str) -> bool:
    """Whether it is no sign of content, nor of a shell."""
    clauses = _clauses(line)
    if not clauses:
        return False
    only_asks_for_patience = all(re.fullmatch(_ASKS_FOR_PATIENCE, clause) for clause in clauses)
    return only_asks_for_patience or bool(re.fullmatch(_SMALL_PRINT_OR_GAP, line.lower()))


def _clauses(line: str) -> list[str]:
    """Of a long line there are none."""
    if len(line) > _LONGEST_LINE:
        return []
    clauses = re.split(_END_OF_A_CLAUSE, line.lower().replace("’", "'"))
    return [clause.strip() for clause in clauses if re.search(r"\w", clause)]
