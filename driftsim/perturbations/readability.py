"""Whether rules can edit a text at all, and whether an edit left scars."""

import re

from driftsim.core.records import Task
from driftsim.text import english

_FEW_WORDS = 6
_LEANING = r"(?:to|of|for|with|from|by|at|in|on|as|into|the|an?|and|or|where|named|called|than)"
_SCARS = {
    "empty quotes or brackets": r"(?<![\w'\"`])(?:''|\"\"|``)(?![\w'\"`])|\(\s*\)",
    "stray punctuation": r"[,;:]\s*[,.;?]| [,.;?](?:\s|$)|^\s*[,.;]|  |(?<!\.)\.\.(?!\.)",
    "a dangling word": rf"(?<![\w'-]){_LEANING}\s*(?:[.,;?!](?:\s|$)|$)",
    "words that clash": (
        r"\b(?:to|of|for|with|at|as|the|an?|and|where) (?:of|where|and|is)\b|\b(?:the|an?) (?:that|the|to|in)\b"
        r"|\b(?:to|of|for|with|at|in|on) (?:to|for|with|at|in|on)\b|\b(?P<word>[a-z]+) (?P=word)\b"
    ),
    "a unit with no number": rf"\b(?:to|by|is|of) {english.either(english.UNITS)}\b|[$€£](?!\s?\d)|(?<![\d ])%",
    "a noun that explains itself": r"\b(\w{4,}) for (?:the|that) (?:same |usual )?\1\b",
    "a raw placeholder": r"\{\w*\}",
}
_FOREIGN = english.word_set(
    "de del la las el los y para con por una en que le les des du et dans pour avec est der die das und mit "
    "von auf ist für den im zu il di della che na dos da e em um uma het een van voor och att på jest się"
)
_ENGLISH = english.FUNCTION_WORDS | english.ORDER_VERBS | english.word_set("get find calculate show list play search")
_SHARED = english.word_set("in an am so was will update")
"""These are German or Italian too, so they prove nothing alone."""


def scar(opening: str, instruction: str) -> str | None:
    """A kind of damage that the opening has more of than the instruction had."""
    for name, pattern in _SCARS.items():
        if len(re.findall(pattern, opening)) > len(re.findall(pattern, instruction)):
            return name
    return None


def is_english(task: Task) -> bool:
    """Judged on the words outside its values, since an English request may well name a Cuvée."""
    text = task.instruction
    for start, end in (span for slot in task.frame.slots for span in slot.spans):
        text = text[:start] + " " * (end - start) + text[end:]
    words = re.findall(r"[^\W\d_]+", text.lower())
    known = sum(len(word) > 1 and word in _ENGLISH for word in words)
    foreign = sum(word in _FOREIGN or not word.isascii() for word in words)
    has_proof = any(len(word) > 1 and word in _ENGLISH - _SHARED for word in words) or len(words) > _FEW_WORDS
    return has_proof and known > foreign and known * 8 >= len(words)
