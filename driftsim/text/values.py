"""Matching values by type and whole token, however they are spelled."""

import re
import unicodedata
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache
from typing import Literal, NamedTuple

from driftsim.core.records import Span
from driftsim.text import dates, phones
from driftsim.text.english import NUMBER_WORDS, ORDINAL_WORDS

Key = tuple[str, ...]

_LOOK_ALIKES = str.maketrans("‐‑‒–—―−‘’‚′`´“”„″øłđı", "-------''''''\"\"\"\"oldi")
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1100-\u11ff\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
"""Thai, Lao, Burmese, Korean, Khmer, Japanese and Chinese, in which no space need end a word."""
_TOKEN = re.compile(
    r"(?P<number>(?:(?<![\w)%-])-)?(?:[1-9]\d{0,2}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+(?!\.?\d))?)"
    rf"|(?P<possessive>(?<=\w)'s\b)|(?P<word>[^\W\d_{_UNSPACED}]+)|(?P<sign>\S)"
)
_SILENT = frozenset(",;()[]{}\"'!?_¿¡.:/-*")
_JOINERS = frozenset(["", "-", "_", "/", ":", ".", "'", "@"])
_NUMBER = re.compile(r"[-+]?[$€£]?(?:[1-9]\d{0,2}(?:,\d{3})+|\d+)(?:\.\d+)?")
_LIST_NUMBER = re.compile(r"(?m)^[ \t>*-]*\d{1,2}[.)](?=[ \t]+\S)")
_FACTORS = {"double": ["2"], "triple": ["3"], "halve": ["2", "0.5"], "half": ["2", "0.5"]}


class Token(NamedTuple):
    key: str
    start: int
    end: int
    joined: bool
    """Part of one word with the token before it, as the 1 is in "A-1" and in "2:1"."""


def fold(text: str) -> str:
    """Without case, accents or typographic quotes and dashes."""
    if text.isascii():
        return text.lower().replace("`", "'")
    plain = unicodedata.normalize("NFKD", text.casefold().translate(_LOOK_ALIKES))
    return "".join(char for char in plain if not "\u0300" <= char <= "\u036f")


def _plain_number(text: str) -> str:
    text = text.replace(",", "")
    # Leading zeros are kept, since they tell postcodes and ids apart.
    return text.rstrip("0").rstrip(".") if "." in text else text


def _matters(text: str, at: int) -> bool:
    """Whether a punctuation mark tells values apart, as in "2-1", "2:1" and the grade "A-"."""
    before, after = text[max(at - 1, 0) : at], text[at + 1 : at + 2]
    if text[at] == "-":
        score = text[max(at - 2, 0) : at].rstrip()[-1:] + text[at + 1 : at + 3].lstrip()[:1]
        grade = before.isalpha() and not text[max(at - 2, 0) : at - 1].isalnum() and not after.isalnum()
        return grade or (len(score) == 2 and score.isdigit())
    if text[at] == ".":
        return before.isalnum() and after.isalnum()
    return text[at] in ":/" and before.isdigit() and after.isdigit()


@lru_cache(maxsize=1024)
def tokens(text: str) -> tuple[Token, ...]:
    if text.isascii():
        folded, origin = fold(text), list(range(len(text) + 1))
    else:
        pieces = [fold(char) for char in text]
        folded = "".join(pieces)
        origin = [at for at, piece in enumerate(pieces) for _ in piece] + [len(text)]
    found: list[Token] = []
    solid_end = None
    for match in _TOKEN.finditer(folded):
        kind, piece, (start, end) = match.lastgroup, match.group(), match.span()
        if kind == "sign" and piece in _SILENT and not _matters(folded, start):
            continue
        solid = kind in ("number", "word")
        touching = solid_end is not None and folded[solid_end:start] in _JOINERS
        joined = touching and (solid or (piece in _JOINERS and folded[end : end + 1].isalnum()))
        stop = max(origin[end], origin[end - 1] + 1)
        found.append(Token(_plain_number(piece) if kind == "number" else piece, origin[start], stop, joined))
        if solid:
            solid_end = end
    return tuple(found)


@lru_cache(maxsize=8192)
def key(value: str) -> Key:
    """Equal for two values that differ only in case, accents, spacing or number format."""
    return tuple(token.key for token in tokens(value)) or tuple(fold(value).split())


def as_number(value: str) -> Decimal | None:
    plain = fold(value).strip()
    return Decimal(re.sub(r"[,$€£]", "", plain)) if _NUMBER.fullmatch(plain) else None


def type_of(value: str) -> Literal["text", "number", "date"]:
    if as_number(value) is not None:
        return "number"
    return "date" if dates.parse(value) else "text"


def is_blank(value: str) -> bool:
    """Empty, or a mark that stands for empty."""
    return not any(char.isalnum() for char in value) or fold(value).strip() in ("n/a", "null", "none")


@lru_cache(maxsize=8192)
def _spellings(value: str, loose: bool) -> tuple[Key, ...]:
    own = key(value)
    others = [key(spelling) for spelling in (*dates.spellings(value), *phones.spellings(value))]
    if len(own) == 1 and own[0] in NUMBER_WORDS.values():
        # "one" is far more often a pronoun than a number.
        others += [(word,) for word, n in NUMBER_WORDS.items() if n == own[0] and (loose or word != "one")]
    if loose and own:
        if own[1:] in ((), ("st",), ("nd",), ("rd",), ("th",)):
            others += [(word,) for word, n in ORDINAL_WORDS.items() if n == own[0]]
            others += [(own[0], suffix) for suffix in ("st", "nd", "rd", "th") if own[0].isdigit()]
        if len(last := own[-1]) > 2 and last.isalpha():
            forms = (last + "s", last + "es", last.removesuffix("s"), re.sub("y$", "ies", last))
            others += [(*own[:-1], form) for form in forms]
    return tuple(dict.fromkeys([own, *others]))


def _runs(found: tuple[Token, ...], spellings: tuple[Key, ...]) -> Iterator[tuple[int, int]]:
    keys = [token.key for token in found]
    for spelling in spellings:
        if spelling and spelling[0] in keys:
            size = len(spelling)
            for at, first in enumerate(keys):
                if first == spelling[0] and tuple(keys[at : at + size]) == spelling:
                    yield at, at + size


def _with_punctuation(text: str, span: Span, value: str) -> Span:
    """Widen a match over the value's own outer marks, such as the bracket that ends "Irving (38)"."""
    own = tokens(value)
    head, tail = value[: own[0].start].strip(), value[own[-1].end :].strip()
    start, end = span
    if head and text[:start].rstrip().endswith(head):
        start = text.rindex(head, 0, start)
    if text[:start].endswith("(") and re.match(r"\d+\) ?\d", text[start:end]):  # A phone number's area code.
        start -= 1
    ends_the_text = tail == "." == text[end:].strip()
    if tail and text[end:].lstrip().startswith(tail) and not ends_the_text:
        end = text.index(tail, end) + len(tail)
    return start, end


def without_list_numbers(text: str) -> str:
    """The same text, at the same offsets, with the "1." and "2)" of a list blanked."""
    if len(_LIST_NUMBER.findall(text)) < 2:
        return text
    return _LIST_NUMBER.sub(lambda match: " " * len(match.group()), text)


def find(text: str, value: str, *, loose: bool = False) -> list[Span]:
    """Where the text says the value, as whole tokens. `loose` also takes plurals, ordinals and "one"."""
    value = value.strip()
    if not tokens(value):
        marks = re.finditer(rf"(?<![^\s'\"‘“(]){re.escape(value)}(?![^\s'\"’”,.)])", text) if value else ()
        return [mark.span() for mark in marks]
    found = tokens(without_list_numbers(text))
    spans: list[Span] = []
    for first, stop in _runs(found, _spellings(value, loose)):
        if found[first].joined or (stop < len(found) and found[stop].joined):
            continue
        start, end = _with_punctuation(text, (found[first].start, found[stop - 1].end), value)
        # Only case tells the grade "A" or the state "IN" from the ordinary words.
        if len(value) <= 2 and value.isalpha() and text[start:end] != value and not loose:
            continue
        if not any(start < taken_end and taken_start < end for taken_start, taken_end in spans):
            spans.append((start, end))
    return sorted(spans)


def betrays(text: str, value: str) -> bool:
    """Whether any spelling of the value is in the text, even inside a longer word. Errs towards yes."""
    unsigned = tuple(part.lstrip("-") for part in key(value) if any(char.isalnum() for char in part))
    return any(_runs(tokens(without_list_numbers(text)), (*_spellings(value.strip(), True), unsigned)))


def factors_in(text: str) -> set[Decimal]:
    """What it may ask to multiply or divide by: 0.1, 1.1 or 0.9 for "10%", and 2 for "double"."""
    shares = [Decimal(percent) / 100 for percent in re.findall(r"(\d+(?:\.\d+)?) ?(?:%|per ?cent)", text)]
    named = {Decimal(number) for word, numbers in _FACTORS.items() if word in text.lower() for number in numbers}
    return named | {factor for share in shares for factor in (share, 1 + share, 1 - share)}
