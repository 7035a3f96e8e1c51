"""Numbers and dates as other languages write them, by Babel's data. No language has to be guessed."""

import re
from contextlib import suppress
from datetime import date
from functools import cache, lru_cache

from babel import Locale, localedata
from babel.dates import format_date
from babel.numbers import format_decimal

from driftsim.text import values

_MOST_DIGITS = 24
_NUMBER_STYLES = ("de", "fr", "de_CH", "hi")
"""1.234,5 and 1 234,5 and 1’234.5 and 1,23,456."""


@cache
def _languages() -> list[Locale]:
    return [Locale(name) for name in sorted(localedata.locale_identifiers()) if "_" not in name]


@lru_cache(maxsize=1024)
def _spellings(value: str) -> frozenset[str]:
    if (number := values.as_number(value)) is not None and len(value) <= _MOST_DIGITS:
        places = max(-int(number.as_tuple().exponent), 0)
        patterns = [f"{whole}.{'0' * count}".rstrip(".") for whole in ("0", "#,##0") for count in (places, 2)]
        styled = (format_decimal(number, one, style, False) for style in _NUMBER_STYLES for one in (*patterns, None))
        return frozenset(styled) - {value}
    with suppress(ValueError):
        day = date.fromisoformat(value)
        return frozenset(format_date(day, width, one) for one in _languages() for width in ("long", "medium", "short"))
    return frozenset()


def spellings_in(text: str, value: str) -> list[str]:
    """The text's own words for the value, such as "45,50" for 45.5 or "2026年3月3日" for 2026-03-03."""
    plain = re.sub(r"\s", " ", text)
    wanted = (words for one in _spellings(value) if (words := re.sub(r"\s", " ", one)).casefold() in plain.casefold())
    found = (re.search(rf"(?i)(?<!\d)(?<!\d[.,]){re.escape(words)}(?![.,]?\d)", plain) for words in wanted)
    return sorted({text[match.start() : match.end()] for match in found if match})
