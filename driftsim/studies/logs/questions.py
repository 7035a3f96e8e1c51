"""Whether a logged question was answered, and whether it had been answered before."""

import re
from typing import Literal

from driftsim.importers.chats.jobs import STOP_TOKEN
from driftsim.scoring.naming import Turn
from driftsim.simulator.listening.acts import WANTING, Line, lines_of
from driftsim.text import stance
from driftsim.text.mentions import VALUE

Verdict = Literal["answered", "unanswered", "repeated"]

_AN_ESSAY = 500
_LACKS = re.compile(r"(?i)\b(?:do ?n[o'’]?t|can(?:no|['’])?t) (?:\w+ )?(?:have|find)\b|\b(?:not sure|unsure)\b")
_TAKES_ANOTHER_WAY = re.compile(r"(?i)\byes\b|\bago\b")
_TO_THE_USER = re.compile(r"(?i)\b(?:you|your|I|me|please)\b")
_REQUESTS = re.compile(r"(?i)\b(?:please|kindly|reply|confirm|I(?:'ll| will)?(?: just)? need)\b")
_ONLY_AN_OFFER = re.compile(
    r"(?i)^if you(?:'d)? (?:would )?(?:want|like|need|have|prefer)\b.*[^?]$|\b(?:any|some)thing else\b"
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


class Questions:
    """Those of one dialogue, in order."""

    def __init__(self) -> None:
        self._given: list[frozenset[str]] = []
        self._values_said: set[str] = set()

    def forget(self) -> None:
        """After a failure or a finished job, the same thing may rightly be asked for again."""
        self._given.clear()

    def verdict(self, turn: Turn, reply: str) -> Verdict | None:
        """None if the turn asks nothing."""
        if not (put := _put_to_the_user(turn)):
            return None
        reply, wanted = STOP_TOKEN.sub("", reply).strip(), _wanted(turn)
        fresh = set(VALUE.findall(f": {reply}")) - self._values_said
        self._values_said |= fresh
        lacks = bool(_LACKS.search(reply)) or stance.pleads_ignorance(reply.replace("’", "'"))
        if wanted and not seeks_a_yes(turn) and all(one in self._given for one in wanted):
            return "repeated"
        if fresh and not lacks and len(wanted) == 1:
            self._given += wanted
        if all(line.act == "confirm" for line in put):
            takes_a_side = stance.takes_a_side(reply) or stance.says_yes(reply) or stance.approves(reply)
            return "answered" if takes_a_side else "unanswered"
        is_only_a_question = all(part.endswith("?") for part in re.findall(r"[^.!?]+[.!?]?", reply))
        evades = (lacks or is_only_a_question) and not (
            fresh or stance.approves(reply) or _TAKES_ANOTHER_WAY.search(reply)
        )
        return "unanswered" if not reply or evades else "answered"
