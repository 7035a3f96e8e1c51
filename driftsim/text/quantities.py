"""Numbers, dates and times, as people write them in any locale. Babel knows the marks, months and currencies."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal
from functools import cache, lru_cache
from typing import NamedTuple

from babel import Locale
from babel.dates import get_date_format, get_day_names, get_month_names
from babel.numbers import NumberFormatError, get_decimal_symbol, parse_decimal

from driftsim.core.records import Span
from driftsim.text import english

ENGLISH = "en"
_WITH_A_DECIMAL_COMMA = "de"
_CURRENCIES = {"$": "USD", "€": "EUR", "£": "GBP", "¥": "JPY", "₹": "INR"}
_CURRENCY_WORDS = {"dollar": "USD", "euro": "EUR"} | {code.lower(): code for code in _CURRENCIES.values()}
_SCALES = {"k": 3, "thousand": 3, "M": 6, "million": 6, "bn": 9, "billion": 9}
_TENS = dict(zip("twenty thirty forty fifty sixty seventy eighty ninety".split(), range(20, 100, 10), strict=True))  # noqa: SIM905
_TEENS = "thirteen fourteen fifteen sixteen seventeen eighteen nineteen".split()  # noqa: SIM905
_WORDS = (
    {word: int(number) for word, number in (english.NUMBER_WORDS | english.ORDINAL_WORDS).items()}
    | dict(zip(_TEENS, range(13, 20), strict=True))
    | _TENS
)
_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻−–", "0123456789---")


@dataclass(frozen=True)
class Number:
    value: Decimal
    """Its exponent shows how finely it was written."""
    unit: str = ""
    """"%", or a currency's code."""


@dataclass(frozen=True)
class Moment:
    """A day, a time of day, or both."""

    year: int | None = None
    day: tuple[int, int] | None = None
    """The month, and the day in it."""
    clock: time | None = None
    offset: timedelta | None = None

    @property
    def instant(self) -> datetime:
        """With a leap year, a first of January, midnight and UTC for whatever it leaves out."""
        day = date(self.year or 2000, *(self.day or (1, 1)))
        return datetime.combine(day, self.clock or time(), timezone(self.offset or timedelta()))


Quantity = Number | Moment


class Found(NamedTuple):
    span: Span
    readings: tuple[Quantity, ...]
    """The likeliest first. 03/04/2024 has two."""


_SIGN = rf"[{''.join(_CURRENCIES)}]"
_NUMBER = re.compile(
    r"(?<![\w.,/:@^])(?<![^\W\d]-)"
    rf"(?P<minus>(?<![\d%)])[-−–]|(?i:minus|negative) |\+)?(?P<sign>{_SIGN} ?|(?:{'|'.join(_CURRENCIES.values())}) )?"
    r"(?P<late_minus>[-−])?"
    r"(?P<digits>\d{1,3}(?:[\u00a0\u202f'’]\d{3})+(?:[.,]\d+)?|\d{1,3}(?: \d{3})+,\d\d?(?!\d)|\d+(?:[.,]\d+)*|\.\d+)"
    r"(?:[eE](?P<exponent>[-+]?\d{1,3})| ?[×x*] ?10(?P<power>\^[-−]?\d{1,3}|⁻?[⁰¹²³⁴-⁹]{1,3}))?"
    r"(?P<scale>(?:k|M|bn)\b| (?:thousand|million|billion)\b)?"
    rf"(?P<unit> ?%| per ?cent\b| ?{_SIGN}(?!\d)| (?i:{english.either(_CURRENCY_WORDS)})s?\b|(?:st|nd|rd|th)\b)?"
    r"(?![\d@]|[:/_]\w|[^\W\d]*\d|\.[^\W\d]{2})"
)
_IN_WORDS = re.compile(
    rf"(?i)(?<![\w/.-])(?:(?P<tens>{english.either(_TENS)})[- ](?=(?:{'|'.join(list(_WORDS)[1:10])})\b))?"
    rf"(?P<word>{english.either(_WORDS)})\b(?![./]\w)"
)
_CLOCK = (
    r"(?:(?P<named>noon|midday|midnight)|(?P<hour>\d\d?)(?:(?:[:h]|\.(?=\d\d ?[ap]\.?m))(?P<minute>\d\d)"
    r"(?::(?P<second>\d\d)(?:\.\d+)?)?|(?= ?[ap]\.?m\b))(?: ?(?P<half>[ap])(?:m\b|\.m\.?))?)"
    r"(?P<offset> ?(?:Z|UTC|GMT)\b(?![+-]\d)|(?: ?UTC| ?GMT)[+-]\d\d?(?::?\d\d)?|(?<=:\d\d:\d\d)-\d\d:?\d\d"
    r"| ?\+\d\d:?\d\d|\+00|(?<=T\d\d:\d\d)-\d\d:\d\d)?"
)


def _decimal(digits: str, locale: str) -> Decimal | None:
    """By the locale's marks or, where those make no number of it, by the other convention."""
    plain = re.sub(r"[ \u00a0\u202f'’]", "", digits)
    for tried in (locale, _WITH_A_DECIMAL_COMMA if get_decimal_symbol(locale) == "." else ENGLISH):
        point = get_decimal_symbol(tried)
        whole, _, fraction = plain.partition(point)
        with suppress(NumberFormatError):
            if not whole.isdigit() and whole:
                whole = str(parse_decimal(whole, tried, strict=True))  # It refuses marks that are out of place.
            if not fraction or fraction.isdigit():
                return Decimal(f"{whole or 0}.{fraction}")
    return None


def _number(match: re.Match[str], locale: str) -> tuple[Number, ...]:
    if len(match["digits"]) > 60 or (value := _decimal(match["digits"], locale)) is None:
        return ()
    exponent = int((match["exponent"] or match["power"] or "0").lstrip("^").translate(_SUPERSCRIPTS))
    sign, digits, places = value.as_tuple()
    sign = int(match["minus"] not in (None, "+") or bool(match["late_minus"]))
    value = Decimal((sign, digits, int(places) + exponent + _SCALES.get((match["scale"] or "").strip(), 0)))
    mark = (match["sign"] or match["unit"] or "").strip().lower().removesuffix("s")
    return (Number(value, "%" if mark[:3] in ("%", "per") else (_CURRENCIES | _CURRENCY_WORDS).get(mark, "")),)


@cache
def _months(locale: str) -> dict[str, int]:
    names = (get_month_names(width, locale=one) for one in (locale, ENGLISH) for width in ("wide", "abbreviated"))
    return {name.lower().rstrip("."): number for by in names for number, name in by.items()} | {"sept": 9}


@cache
def _moment_patterns(locale: str) -> list[re.Pattern[str]]:
    month, year = rf"(?P<month>{english.either(_months(locale))})\b\.?", r"(?:,? (?:de )?(?P<year>\d{4})\b)?"
    day = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
    weekdays = (name for width in ("wide", "abbreviated") for name in get_day_names(width, locale=locale).values())
    days = (
        r"(?P<year>\d{4})[-/](?P<month>\d\d?)[-/](?P<day>\d\d?)",
        r"(?P<either>\d\d?)[-/.](?P<other>\d\d?)[-/.](?P<year>\d{4})",
        rf"{day}-{month}-(?P<year>\d\d(?:\d\d)?)",
        rf"{day}\.?(?:(?<=\D) of | of (?=\S+ \d{{4}})| de |[ -]){month}(?!'s){year}",
        rf"{month} (?:the )?{day}\b(?![:,.]\d){year}",
    )
    start, end = r"(?i)(?<![\w:/.])", r"(?![\w/]|:\d)"
    on = rf"(?:{english.either(weekdays)},? )?"
    return [re.compile(f"{start}{on}{one}(?:(?:T|,? (?:at )?){_CLOCK})?{end}") for one in days] + [
        re.compile(f"{start}{_CLOCK}{end}")
    ]


def _clock(parts: dict[str, str | None]) -> time | None:
    if named := parts["named"]:
        return time(0 if named.lower() == "midnight" else 12)
    if parts["hour"] is None:
        return None
    hour, half = int(parts["hour"]), (parts["half"] or "").lower()
    hour = hour % 12 + 12 * (half == "p") if half and hour <= 12 else hour
    return time(hour, int(parts["minute"] or 0), int(parts["second"] or 0))


def _offset(text: str | None) -> timedelta | None:
    if not (parts := re.search(r"([+-])(\d\d?):?(\d\d)?$", text or "")):
        return timedelta() if text else None
    return int(f"{parts[1]}1") * timedelta(hours=int(parts[2]), minutes=int(parts[3] or 0))


def _year(text: str | None) -> int | None:
    """A spreadsheet takes two digits for 1930 to 2029."""
    return (int(text) - 30) % 100 + 1930 if text and len(text) == 2 else int(text or 0) or None


def _moments(parts: dict[str, str | None], locale: str) -> Iterator[Moment]:
    days: list[tuple[int, int] | None] = [None]
    if month := parts.get("month"):
        days = [(int(month) if month.isdigit() else _months(locale).get(month.lower(), 0), int(parts["day"] or 0))]
    elif either := parts.get("either"):
        pair = int(either), int(parts["other"] or 0)
        month_first = get_date_format("short", locale).pattern.startswith("M")
        days = list(dict.fromkeys([pair, pair[::-1]] if month_first else [pair[::-1], pair]))
    for day in days:
        with suppress(ValueError):  # As for a 31st of February.
            moment = Moment(_year(parts.get("year")), day, _clock(parts), _offset(parts["offset"]))
            if moment.instant:
                yield moment


def _candidates(text: str, locale: str) -> Iterator[Found]:
    for pattern in _moment_patterns(locale):
        for match in pattern.finditer(text):
            yield Found(match.span(), tuple(_moments(match.groupdict(), locale)))
    yield from (Found(match.span(), _number(match, locale)) for match in _NUMBER.finditer(text))
    for match in _IN_WORDS.finditer(text):
        value = _WORDS.get((match["tens"] or "").lower(), 0) + _WORDS.get(match["word"].lower(), 0)
        yield Found(match.span(), (Number(Decimal(value)),))


@lru_cache(maxsize=4096)
def scan(text: str, locale: str = ENGLISH) -> tuple[Found, ...]:
    """Each number, date and time in the text, in order. The digits of a code such as "A-17" are none."""
    locale, taken, found = str(Locale.parse(locale)), set[int](), []
    for one in _candidates(text, locale):
        if one.readings and taken.isdisjoint(range(*one.span)):
            taken.update(range(*one.span))
            found.append(one)
    return tuple(sorted(found, key=lambda one: one.span))


def parse(text: str, locale: str = ENGLISH) -> tuple[Quantity, ...]:
    """The readings of a text that is one number, date or time. Zeros in front mark a code, such as 02134."""
    text = text.strip()
    if len(text) > 80 or re.fullmatch(r"0\d+", text):
        return ()
    return next((one.readings for one in scan(text, locale) if one.span == (0, len(text))), ())
