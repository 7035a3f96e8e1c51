"""The facts in what a scenario says of who the user is."""

import re
from collections.abc import Iterator

from driftsim.core.records import Fact
from driftsim.text import dates, english

_NAME = r"[A-Z][\w'-]+(?: [A-Z][\w'-]+)*"
_HANDLE = re.compile(r"(?<![\w.@])([a-z]{2,})_([a-z]{2,})_\d+\b(?!@)")
_BY_SHAPE = {
    "name": re.compile(rf"(?:[Yy]ou(?: are|'re)|\bname is|\bcalled) ({_NAME})"),
    "email": re.compile(r"([\w.+-]+@[\w.-]+\w)"),
    "zip code": re.compile(
        r"(?:(?i:zip|post(?:al)?) ?(?:code)?(?: is|:)? |[A-Za-z],? (?=\d{5}\b(?![-\d]|,\d)))(\d{4,5})\b"
    ),
}
_BY_LABEL = re.compile(
    r"(?i:\b(?:your?|with) |, )(?P<label>[A-Za-z]+(?: [A-Za-z]+){0,2}?)(?: is:?|:)? "
    rf"(?P<value>(?i:{dates.PATTERN})|[\"']?[#$€£]?[\w-]*\d[\w./-]*(?<!\.)|(?<=is ){_NAME}(?<![a-z]'s))"
)


def _labelled(sentence: str) -> Iterator[tuple[str, str]]:
    for label, pattern in _BY_SHAPE.items():
        if found := pattern.findall(sentence):
            yield label, english.listed(found, "or")
    for handle in _HANDLE.finditer(sentence):
        yield "user id", handle.group()
    for one in _BY_LABEL.finditer(sentence):
        if english.FUNCTION_WORDS.isdisjoint(one["label"].lower().split()[:: max(one["label"].count(" "), 1)]):
            yield one["label"].lower(), one["value"].lstrip("\"'")


def facts_about_them(sentences: list[str]) -> list[Fact]:
    """Someone whose user id is ann_lee_17, and who is given no name, is Ann Lee."""
    found: dict[str, str] = {}
    for label, value in (pair for sentence in sentences for pair in _labelled(sentence)):
        if all(value not in other for other in found.values()):
            found.setdefault(label, value)
    if (handle := _HANDLE.fullmatch(found.get("user id", ""))) and found.get("name", "").lower() in ("", handle[1]):
        found["name"] = f"{handle[1]} {handle[2]}".title()
    return [
        Fact(name=english.field_name(label), description=f"user's {label}", value=value, hidden=False)
        for label, value in found.items()
    ]
