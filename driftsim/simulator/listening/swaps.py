"""Whether a plan has swapped something that the user said for something else, where no fact covers it."""

import re
from collections import defaultdict
from collections.abc import Iterator

from driftsim.core import english, values
from driftsim.simulator.listening.context import Context
from driftsim.simulator.listening.vocabulary import content, contrast_of, is_identity, lexicon, stem, word
from driftsim.text.mentions import VALUE, is_distinctive, shape
from driftsim.text.sentences import split

Slots = dict[tuple[str, ...], set[str]]
"""From a place that a value can fill, such as the number after "suite" or a colour, to the values found there."""

_LEFT_BEHIND = re.compile(
    r"(?i)\b(?:from (?:(?! to ).){1,30}(?= to )"
    r"|(?:not|n't|instead of|rather than|except|current|keep) [^,.;!?]{1,20})"
)
"""What a user names that they do not want."""
_VALUE = r"(?P<value>\d+(?![.,:]?\d)|(?<=\w )[A-Z][A-Za-z]{2,})"
_BESIDE = {
    "after": re.compile(rf"(?=\b(?P<near>[A-Za-z]{{2,}}):?(?: (?:in|is|of))? {_VALUE}(?:st|nd|rd|th)?\b)"),
    "before": re.compile(rf"(?=(?<![\w.,:$]){_VALUE}(?:[ -]|(?<=\d))(?P<near>[A-Za-z]{{2,}})\b)"),
}


def _neighbours(sentence: str) -> Iterator[tuple[tuple[str, ...], str]]:
    """Each number and name, keyed by the word on either side of it."""
    for side, pattern in _BESIDE.items():
        for found in pattern.finditer(sentence):
            value, near = found["value"].lower(), found["near"].lower()
            if not {value, near} & english.FUNCTION_WORDS and not (word(value).generic or word(near).generic):
                size = "number" if value.isdigit() and len(value) < 3 else len(value) if value.isdigit() else "name"
                yield (str(size), side, stem(near)), value


def _slots(text: str) -> Slots:
    slots: Slots = defaultdict(set)
    for sentence in split(text):
        sentence = VALUE.sub(_unless_identity, sentence)
        for place, value in _neighbours(sentence):
            slots[place].add(value)
        for value in VALUE.findall(sentence):
            if is_distinctive(kind := shape(value)) and kind != "time":
                slots[f"{kind} of {len(value.lstrip('#')) // 3 * (kind != 'date')}",].add(value.strip("#'\"").lower())
        for found in values.key(sentence):
            for quality in (found, lexicon()["implies"].get(found, found)):
                if group := contrast_of(quality):
                    slots["quality", group].add(quality)
    return slots


def _unless_identity(found: re.Match[str]) -> str:
    """The postcode that proves who they are is no part of what they want."""
    return "," if is_identity(found.string[max(found.start() - 18, 0) : found.start()]) else found.group()


def _holds(text: str, slots: Slots, place: tuple[str, ...], value: str) -> bool:
    if place[0] in ("quality", "number"):
        return value in slots[place]  # A small number stands somewhere in most texts.
    return bool(values.find(text, value)) or value in values.key(text)


def swapped(turn: str, plan: str, context: Context, earlier: str) -> Iterator[tuple[str, ...]]:
    """The places where what the user last said is nowhere in the turn, and the plan has another value."""
    wanted: Slots = {}
    for said in context.own_turns:
        # A sentence that has next to nothing in common with the turn is about something else.
        relevant = (part for part in split(said) if len(content(part) & content(turn)) > (len(content(part)) > 4))
        wanted |= _slots(_LEFT_BEHIND.sub(",", "\n".join(relevant)))
    planned, anywhere = _slots(plan), _slots(turn)
    for place in wanted.keys() & planned.keys():
        missing = {value for value in wanted[place] if not _holds(turn, anywhere, place, value)}
        strangers = {value for value in planned[place] - wanted[place] if not values.find(context.own_words, value)}
        is_an_id = len(place) == 1
        all_gone = missing == wanted[place] and (strangers or is_an_id or place[0] == "quality")
        one_of_many = missing and is_an_id and ("digits" in place[0] or place[0].startswith("code a"))
        if all_gone or (one_of_many and any(not values.find(earlier, value) for value in strangers)):
            yield place
