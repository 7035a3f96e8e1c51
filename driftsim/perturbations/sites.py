"""The words around a value in an instruction, so that an edit can keep the sentence whole.

Patterns are matched on a masked copy of the instruction. In it, each character of the slot's own label is
`LABEL`, of another value `VALUE`, of another label `FIELD` and of a table's name `RESOURCE`. So a comma or
a preposition inside a value is never taken for grammar.
"""

import re
from dataclasses import dataclass

from driftsim.core.records import Slot, Span, Task
from driftsim.text import english, values

LABEL, VALUE, RESOURCE, FIELD = "\x01", "\x02", "\x03", "\x04"

PREPOSITION = english.either(english.PREPOSITIONS - {"of"})
SENTENCE_START = r"(?:^|(?<=[.!?] ))"
SENTENCE_END = r"\s*(?:$|[.?!](?:\s|$))"
CLOSED = (
    rf"(?:{SENTENCE_END}|[,;:)](?:\s|$|[.;])|,? (?:{PREPOSITION}|{english.either(english.AUXILIARIES)}"
    r"|and|or|but|where|when|who|which|that|respectively|instead|please|now|today)\b)"
)
"""What may follow a whole noun phrase."""
LABELLED = (
    r"(?<![\w'])(?:(?:the|an?|its|his|her|their) )?(?:value (?:in|of) (?:the )?)?(?:(?:column|field) )?"
    rf"{LABEL}+(?: (?:column|field|value|attribute|number|name|code))?"
)
COPULA = r"(?: (?:is equal to|equals|equal to|is set to|is now|set to|is|are|was|were|as|being|of) | ?[=:] ?)"
NAMED = r"\b(?:the|an?) (?P<noun>[a-z]+|[\x01\x03\x04]+) (?:named|called|titled|with the name|with name) "

_QUOTES = {"'": "'", '"': '"', "`": "`", "‘": "’", "“": "”"}
_MEASURE = english.either(english.UNITS | english.word_set("second minute hour day week month year"))
_UNIT = re.compile(rf"(?i)%| (?:square |cubic )?{_MEASURE}(?:/\w+)?(?:\^\d|[²³])?(?!\w)")


def _with_quotes(text: str, span: Span) -> Span:
    start, end = span
    quoted = start > 0 and _QUOTES.get(text[start - 1]) == text[end : end + 1]
    return (start - 1, end + 1) if quoted else span


@dataclass(frozen=True)
class Site:
    slot: Slot
    text: str
    masked: str
    start: int
    end: int
    """`start` and `end` take in the value's quotes, currency sign and unit."""

    @property
    def quoted(self) -> bool:
        return self.text[self.start] in _QUOTES

    @property
    def closed(self) -> bool:
        """Whether the value ends its noun phrase, and does not describe a noun that follows."""
        around = self.text if self.slot.label.lower() in ("city", "location") and not self.left(COPULA) else self.masked
        if self.slot.type == "text" and not self.quoted and re.match(r", (?!I\b)[A-Z]", around[self.end :]):
            return False  # "London, England"
        before_a_verb = (self.quoted or self.slot.type != "text") and self.right(r" [a-z]{3,}ed\b")
        return bool(self.right(CLOSED) or (before_a_verb and not self.left(r"\b(?:the|an?) ")))

    def left(self, pattern: str, at: int | None = None) -> re.Match[str] | None:
        """A match that ends where the value starts, or at `at`."""
        at = self.start if at is None else at
        return re.compile(f"(?:{pattern})$", re.IGNORECASE).search(self.masked, max(at - 200, 0), at)

    def right(self, pattern: str, at: int | None = None) -> re.Match[str] | None:
        """A match that starts where the value ends, or at `at`."""
        return re.compile(pattern, re.IGNORECASE).match(self.masked, self.end if at is None else at)


def site_of(task: Task, slot: Slot, mention: int = 0) -> Site:
    text = task.instruction
    masked = list(text)

    def mask(span: Span, mark: str) -> None:
        start, end = _with_quotes(text, span)
        masked[start:end] = mark * (end - start)

    for other in task.frame.having("target", "value"):
        for span in values.find(text, other.label, loose=True):
            mask(span, FIELD)
    for span in values.find(text, slot.label, loose=True):
        mask(span, LABEL)
    for other in task.frame.having("resource", "target", "value"):
        for span in other.spans:
            if other.role != "resource" or masked[span[0]] != LABEL or " " in text[span[0] : span[1]]:
                mask(span, RESOURCE if other.role == "resource" else VALUE)

    start, end = slot.spans[mention]
    start -= text[start - 1 : start] in ("$", "€", "£", "#")
    start, end = _with_quotes(text, (start, end))
    if slot.type == "number" and (unit := _UNIT.match("".join(masked), end)):
        end = unit.end()
    return Site(slot, text, "".join(masked), start, end)
