"""The closed word classes and small inflections that the text rules rest on."""

import re
from collections.abc import Iterable, Sequence


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


def either(words: Iterable[str]) -> str:
    """A pattern for any one of the words, longest first."""
    return "(?:" + "|".join(map(re.escape, sorted(words, key=lambda word: (-len(word), word)))) + ")"


def _counting(text: str, start: int) -> dict[str, str]:
    return {word: str(number) for number, word in enumerate(text.split(), start)}


NUMBER_WORDS = _counting("zero one two three four five six seven eight nine ten eleven twelve", 0)
ORDINAL_WORDS = _counting("first second third fourth fifth sixth seventh eighth ninth tenth", 1)

PREPOSITIONS = word_set(
    "about after against as at before between by during for from in into of on over since through to under "
    "until using via with within without"
)
DETERMINERS = word_set("a an the this that these those its his her their our my your each every all any some")
AUXILIARIES = word_set(
    "am is are was were be been being has have had do does did will would shall should can could may might must"
)
WH_WORDS = word_set("what which who whom whose where when why how")
FUNCTION_WORDS = (
    PREPOSITIONS
    | DETERMINERS
    | AUXILIARIES
    | WH_WORDS
    | word_set("and or but if so not no than then there here it i me we us you he she they them him please")
)
ORDER_VERBS = word_set(
    "add alter append archive assign book bump cancel change clear close correct create cut deactivate "
    "decrease delete drop edit enter erase file fix flag give increase insert issue log lower make mark "
    "modify move open promote purge put raise reassign record reduce register remove rename reopen replace "
    "reset schedule send set store switch transfer update void write refund reschedule reserve ship pay upgrade "
    "buy copy empty escalate forward invite merge"
)
UNITS = word_set(
    "percent dollars euros pounds cents usd eur gbp seconds minutes hours days weeks months years km "
    "kilometers kilometres meters metres miles feet inches cm mm m ft kg g lbs tons tonnes litres liters "
    "units points million billion thousand hp mph kb mb gb amperes amps volts ohms coulombs joules watts kilograms "
    "grams degrees kelvin atm hz pixels gallons ounces"
)


def spoken(identifier: str) -> str:
    """A name from a schema as people write it: `creditLimit` and `credit_limit` are "credit limit"."""
    words = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])|_", " ", identifier).split()
    return " ".join(word.lower() if word.istitle() and len(word) > 1 else word for word in words)


def is_plural(noun: str) -> bool:
    return bool(re.search(r"[a-z]{2}(?<![sui])s$", noun)) and not noun.endswith(("series", "ics", "news"))


def singular(noun: str) -> str:
    if not is_plural(noun):
        return noun
    if noun.endswith("ies") and not noun.endswith(("movies", "calories", "cookies")):
        return noun[:-3] + "y"
    return noun[:-2] if noun.endswith(("ches", "shes", "sses", "xes")) else noun[:-1]


def plural(noun: str) -> str:
    return re.sub(r"(?<![aeiou])y$", "ie", noun) + ("es" if noun.endswith(("s", "x", "ch", "sh")) else "s")


def is_a_noun_phrase(label: str) -> bool:
    """Whether a heading can stand after "the" in a sentence, as "credit limit" can and "written by" cannot."""
    words = label.lower().split()
    plain = (
        words
        and all(word.isalpha() for word in words)
        and not words[-1].endswith(("ed", "highest", "lowest"))
        and len(words[-1]) > 2
    )
    return bool(plain) and len(words) <= 3 and not FUNCTION_WORDS.intersection(words)


def as_a_noun(label: str) -> str:
    """A heading such as "Against" or "Diameter ( km )" is no noun to build a phrase on."""
    return label if is_a_noun_phrase(label.removesuffix(" id")) else f"'{label}' value"


def listed(items: Sequence[str], conjunction: str = "and") -> str:
    return f"{', '.join(items[:-1])} {conjunction} {items[-1]}" if len(items) > 1 else "".join(items)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def quoted_if_unclear(value: str) -> str:
    """In quotes when a reader could not otherwise tell where the value starts and ends."""
    unclear = (
        re.search(r"[,;:] |[.!?]$|^[^\w$€£+-]", value)
        or (value[:1].islower() and (" " in value or value in FUNCTION_WORDS))
        or len(value.split()) > 4
        or (len(value) == 1 and value.isalpha())
    )
    return f'"{value}"' if unclear and '"' not in value else value


def field_name(heading: object) -> str:
    """ "Order ID " and `orderId` are both `order_id`."""
    return re.sub(r"\W+", "_", spoken(str(heading)).lower()).strip("_")
