"""Whether a logged question was answered, and whether it had been answered before."""

import re
from typing import Literal

from driftsim.importers.chats.jobs import STOP_TOKEN
from driftsim.scoring.naming import Turn
from driftsim.simulator.listening.acts import WANTING, Line, lines_of
from driftsim.text import stance
from driftsim.text.mentions import VALUE, states
from driftsim.text.sentences import split

Verdict = Literal["answered", "unanswered", "repeated"]

_AN_ESSAY = 500
_LACKS = re.compile(r"(?i)\b(?:do ?n[o'’]?t|can(?:no|['’])?t) (?:\w+ )?(?:have|find)\b|\b(?:not sure|unsure)\b")
_OFFERS_ANOTHER_WAY = re.compile(r"(?i)\bor\b|\bif you(?:'re| are| don't| do not|’re)")
_COMPLAINS = re.compile(r"(?i)\b(?:already|just) (?:told|gave|given|said|sent|provided)|\b(?:as|like) I said")
_TO_THE_USER = re.compile(r"(?i)\b(?:you|your|I|me|please)\b")
_REQUESTS = re.compile(r"(?i)\b(?:confirm|reply|yes|please (?:provide|share|tell)|I(?:'ll| will)?(?: just)? need)\b")
_ONLY_AN_OFFER = re.compile(
    r"(?i)^(?:if|when|once)\b(?!.*\b(?:yes|confirm)\b).*[^?]$|\b(?:any|some)thing else\b"
    r"|\b(?:further|other|more) (?:help|assist|question)|\bhave any (?:\w+ )?questions\b"
)


def _put_to_the_user(turn: Turn) -> list[Line]:
    """The listener's classifier expects a service chat. A log also has essays, whose sentences only sound like one."""

    def is_put(line: Line) -> bool:
        is_addressed = len(turn.text) < _AN_ESSAY or line is lines[-1] or _TO_THE_USER.search(line.text)
        is_marked = line.is_question or line.is_an_order or _REQUESTS.search(line.text)
        return bool(is_marked and is_addressed and not _ONLY_AN_OFFER.search(line.text))

    lines = lines_of(turn.text, "")
    return [line for line in lines if line.act in WANTING and line.act != "greet" and is_put(line)]


def seeks_a_yes(turn: Turn) -> bool:
    return any(line.act == "confirm" for line in _put_to_the_user(turn))


def _wanted(turn: Turn) -> list[frozenset[str]]:
    """The particular things that it asks for, each with any values that say which one is meant."""
    named = (item for item in turn.items if item.specific)
    return [frozenset([*(word.meaning for word in item.head), *VALUE.findall(item.text)]) for item in named]


def only_asks_back(reply: str) -> bool:
    return all(part.endswith("?") for part in split(reply)) and not re.search(r"(?i)\b(?:yes|no)\b|\d", reply)


class Questions:
    """Those of one dialogue, in order."""

    def __init__(self) -> None:
        self._answers: dict[frozenset[str], str] = {}

    def forget(self) -> None:
        """After a failure or a finished job, the same thing may rightly be asked for again."""
        self._answers.clear()

    def _is_a_repeat(self, wanted: list[frozenset[str]], reply: str) -> bool:
        """A second search needs the same questions. It is a repeat when the user has to give the same answer."""
        if _COMPLAINS.search(reply):
            return True
        given = VALUE.findall(f": {reply}") if not stance.takes_a_side(reply) else []
        earlier = [self._answers.get(one, "") for one in wanted]
        return bool(given) and all(earlier or [""]) and all(states(" ".join(earlier), value) for value in given)

    def verdict(self, turn: Turn, reply: str) -> Verdict | None:
        """None if the turn asks nothing."""
        if not (put := _put_to_the_user(turn)):
            return None
        reply, wanted = STOP_TOKEN.sub("", reply).strip().replace("’", "'"), _wanted(turn)
        if not seeks_a_yes(turn) and self._is_a_repeat(wanted, reply):
            return "repeated"
        if only_asks_back(reply):
            return "unanswered"
        first, asked = split(reply)[0], turn.text[max(turn.text.find(put[0].text[:20]), 0) :]
        lacks = (_LACKS.search(first) or stance.pleads_ignorance(first)) and not stance.approves(reply)
        if lacks and not _OFFERS_ANOTHER_WAY.search(asked):
            return "unanswered"
        self._answers |= dict.fromkeys(wanted, reply)
        return "answered"
