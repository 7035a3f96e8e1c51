"""Turning a statement that a change was made into a request to make it, as many of DBBench's tasks need."""

import re

from driftsim.text import english

_VERB = english.either(english.ORDER_VERBS)
_ASKS = re.compile(rf"(?i)(?:^|[.,:;] )(?:then |and )?{_VERB} |\b(?:please|should|must|needs?|want|you)\b")
_PARTICIPLES = {"inserted": "insert", "added": "add", "updated": "update", "changed": "change", "modified": "modify"}
_PASSIVE = re.compile(
    r"(?P<setting>(?:In|For) [^,.]+, )?(?P<subject>.+?),? (?:was|were|ha(?:s|ve) been|(?:is|are)(?: being)?|will be) "
    rf"(?P<verb>{english.either(_PARTICIPLES)})(?P<rest> .+)",
    re.S,
)


def _has_a_verb(text: str) -> bool:
    unquoted = re.sub(r"(?<!\w)'.*?'(?!\w)", "", text.lower())
    return not english.AUXILIARIES.isdisjoint(re.findall(r"\w+", unquoted)) or ". " in unquoted


def as_a_request(text: str, *, inserts: bool) -> str:
    """ "A row was added to X" becomes "Add a row to X". A bare fact gets a request in front of it."""
    in_english = re.search(r"(?i)\b(?:the|with|of|were|has|is)\b", re.sub(r'".*?"|(?<!\w)\'.*?\'', "", text))
    if _ASKS.search(text) or not in_english:
        return text
    if (found := _PASSIVE.fullmatch(text)) and not _has_a_verb(subject := found["subject"]):
        subject = re.sub(r"^(?:The|An?)\b", lambda article: article.group().lower(), subject)
        return english.capitalised(f"{found['setting'] or ''}{_PARTICIPLES[found['verb']]} {subject}{found['rest']}")
    return f"Please {'add this to' if inserts else 'update'} the database: {text}"
