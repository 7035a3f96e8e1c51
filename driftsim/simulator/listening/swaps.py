"""Whether a plan has swapped something that the user said for something else, where no fact covers it."""

import re
from collections import defaultdict
from collections.abc import Iterator

from driftsim.simulator.listening.context import Context
from driftsim.simulator.listening.vocabulary import content, contrast_of, is_identity, lexicon, word
from driftsim.text import english, values
from driftsim.text.mentions import VALUE, is_distinctive, shape, states
from driftsim.text.sentences import split
from driftsim.text.stems import stem

LONG_TURN = 6
"""Sentences. Such a turn has more in it by chance, so it takes more to find it wrong."""

Slots = dict[tuple[str, ...], set[str]]
"""From a place that a value can fill, such as the number after "suite" or a colour, to the values found there."""

_LEFT_BEHIND = re.compile(
    r"(?i)\b(?:from (?:(?! to ).){1,30}(?= to )"
    r"|(?:not|n't|instead of|rather than|except|current|keep) [^,.;!?]{1,20})"
)
"""What a user names that they do not want."""
_VALUE = r"(?P<value>\d+(?![.,:]?\d)|(?<=[\w.] )[A-Z][A-Za-z]{2,})"
_NUMBER_WORD = re.compile(rf"\b{english.either(english.NUMBER_WORDS.keys() - {'one', 'zero'})}\b")
_AMOUNT = re.compile(r"(?<!under )(?<!over )(?<!up to )(?<!most )(?<!than )(?<!below )[$€£]\d[\d,]*(?:\.\d\d)?(?<!,)")
_MODIFIED = re.compile(r"\b(?:the|my|your) ([a-z]{3,}) ([a-z]{3,})\b")
_ANY_THING = "new old current existing original same recent last next upcoming pending default selected requested"
"""These can be said of anything, so they do not tell the staging server from the production one."""
_BESIDE = {
    "after": re.compile(rf"(?=\b(?P<near>[A-Za-z]{{2,}})[:.]?(?: (?:in|is|of))? {_VALUE}(?:st|nd|rd|th)?\b)"),
    "before": re.compile(rf"(?=(?<![\w.,:$]){_VALUE}(?:[ -]|(?<=\d))(?P<near>[A-Za-z]{{2,}})\b)"),
}


def _neighbours(sentence: str) -> Iterator[tuple[tuple[str, ...], str]]:
    """Each number and name, keyed by the word on either side of it."""
    for side, pattern in _BESIDE.items():
        for found in pattern.finditer(sentence):
            value, near = found["value"].lower(), found["near"].lower()
            telling = near not in english.FUNCTION_WORDS or (side == "after" and near in ("for", "in", "with"))
            if telling and value not in english.FUNCTION_WORDS and not (word(value).generic or word(near).generic):
                size = "number" if value.isdigit() and len(value) < 3 else len(value) if value.isdigit() else "name"
                yield (str(size), side, stem(near)), value


def _slots(text: str) -> Slots:
    slots: Slots = defaultdict(set)
    for sentence in split(text):
        sentence = _NUMBER_WORD.sub(lambda n: english.NUMBER_WORDS[n[0]], VALUE.sub(_unless_identity, sentence))
        for modifier, noun in _MODIFIED.findall(sentence.lower()):
            if content(modifier) - content(_ANY_THING) and content(noun):
                slots["kind", "of", stem(noun)].add(modifier)
        for amount in _AMOUNT.findall(sentence):
            slots["money", "", ""].add(str(values.as_number(amount)).removesuffix(".00"))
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


def _wanted(turn: str, context: Context) -> Slots:
    """What the user last put in each place. A sentence with little in common with the turn is an aside."""
    request, *replies = context.own_turns
    if sum(fact not in context.news for fact in context.intent.facts if not fact.hidden) > 1:
        request = context.intent.gist(context.told)  # The facts tell which sentences matter.
    relevant = (part for part in split(request) if len(content(part) & content(turn)) > (len(content(part)) > 4))
    wanted: Slots = {}
    for said in ("\n".join(relevant), *replies):
        wanted |= _slots(_LEFT_BEHIND.sub(",", said.replace("’", "'")))
    return wanted


def swapped(turn: str, plan: str, context: Context, earlier: str) -> Iterator[tuple[str, ...]]:
    """The places where the turn lacks what the user said, and the plan has another value."""
    wanted, planned, anywhere = _wanted(turn, context), _slots(plan), _slots(turn)
    just_said, is_long = _slots(context.own_turns[-1]), len(turn.splitlines()) > LONG_TURN
    # A change of mind is added to the request, and may put its value in other words.
    changes = "\n".join(said for said in context.own_turns[1:] if context.intent.request.endswith(f" {said}"))
    for place in wanted.keys() & planned.keys():
        if place not in _slots(changes) and all(values.find(changes, value) for value in planned[place]):
            continue
        kind, is_an_id = place[0], len(place) == 1
        by_text = is_an_id or kind == "kind"
        missing = {v for v in wanted[place] if not (states(turn, v) if by_text else v in anywhere[place])}
        strangers = {v for v in planned[place] - wanted[place] if not values.find(context.own_words, v)}
        unheard_of = any(not values.find(earlier, value) for value in strangers)
        if len(anywhere[place]) > len(wanted[place]) and (is_long or kind == "money"):
            continue  # A list of prices or variants says little of the one that the user wants.
        if (is_long or kind == "kind") and not (unheard_of or place in just_said):
            continue  # The talk has moved on to something that the agent brought up.
        all_gone = missing == wanted[place] and (strangers or is_an_id or kind in ("quality", "number"))
        # Requests often hold dates and amounts in passing, so one of several may be left out.
        each_counts = "digits" in kind or kind.startswith("code a") if is_an_id else kind not in ("kind", "money")
        if all_gone or (missing and each_counts and unheard_of):
            yield place
