"""What looks like a value in a sentence, and which values could stand in for each other."""

import re
from functools import lru_cache

from driftsim.text import dates, locales, values
from driftsim.text.equality import same_quantity
from driftsim.text.quantities import parse, scan

VALUE = re.compile(
    rf"(?i:{dates.PATTERN}|\b\d\d?(?::\d\d)? ?[ap]m\b)|\"[^\"\n]+\"|(?<!\w)'[^'\n]+'(?!\w)|[\w.+-]+@[\w.-]+\w"
    r"|[$€£#]?\b[\w-]*\d(?:[\w.,:/-]*\w)?%?"
    r"|(?<=[\w,:=→] )(?!(?:I|ID|IDs|OK|YES|NO)\b)[A-Z][\w&-]*\w(?: [A-Z][\w&-]*\w)*"
)
"""A date, a time, quoted text, an email address, anything with a digit, or a proper name."""

_TIME = re.compile(r"(?i)\b(\d\d?)(?::(\d\d)(?: ?([ap])m)?| ?([ap])m)\b")
_AN_ID = re.compile(r"(?!(?:19|20)\d\d$)\d{3,}[1-9]|\d{5,}(?<!00)")
"""A long number that is neither a year nor a round amount."""


@lru_cache(maxsize=4096)
def shape(value: str) -> str:
    """Alike for two values that could fill the same slot, such as "A-17" and "B-204", or two full names."""
    value = value.strip("'\"#")
    if _AN_ID.fullmatch(value):
        return f"{len(value)} digits"
    if (kind := values.type_of(value.removesuffix("%"))) != "text":
        return "money" if value[:1] in "$€£" else kind
    if "@" in value:
        return "email"
    if _TIME.match(value):
        return "time"
    if re.search(r"\d", value) and " " not in value:
        mixed = re.fullmatch(r"[A-Z\d]{5,}", value) and not re.fullmatch(r"[A-Z]{1,3}\d{5,}|[A-Z]{3}\d+", value)
        return f"code of {len(value)}" if mixed else "code " + re.sub(r"\d+", "9", re.sub(r"[^\W\d_]+", "a", value))
    return "word" if not value[:1].isupper() else "full name" if " " in value else "name"


def is_distinctive(kind: str) -> bool:
    """Whether two values of this shape are likely to be about the same thing, as two counts are not."""
    return kind.startswith("code") or kind.endswith("digits") or kind in ("email", "date", "time")


def _minutes(time: re.Match[str]) -> int:
    half = (time[3] or time[4] or "").lower()
    return (int(time[1]) % 12 + 12 * (half == "p") if half else int(time[1])) * 60 + int(time[2] or 0)


@lru_cache(maxsize=16384)
def states(text: str, value: str) -> bool:
    """Whether the text holds the value, with or without its sign, plural or year, and on either clock."""
    bare = value.lstrip("$€£#").removesuffix("%") or value
    if values.find(text, bare, loose=len(bare) > 3):
        return True
    if time := _TIME.fullmatch(value):
        return _minutes(time) in map(_minutes, _TIME.finditer(text))
    date = dates.parse(value)
    others = filter(None, map(dates.parse, re.findall(dates.PATTERN, text))) if date else ()
    return any(date and other[1:] == date[1:] and None in (other[0], date[0]) for other in others)


def gives(text: str, value: str) -> bool:
    """Whether the text holds the value in any spelling: 0.4 as "40%", or 45.5 as "45,50"."""
    if values.find(text, value, loose=len(value) > 2):
        return True
    said = [reading for found in scan(text) for reading in found.readings] if (wanted := parse(value)) else []
    is_abroad = values.type_of(value) != "text" and locales.spellings_in(text, value)
    return bool(is_abroad) or any(same_quantity(one, other) for one in said for other in wanted)
