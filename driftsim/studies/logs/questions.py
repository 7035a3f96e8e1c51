"""Whether a logged question was answered, and whether it had been answered before."""

import re
from typing import Literal

from driftsim.importers.chats.jobs import STOP_TOKEN
from driftsim.scoring.naming import Turn
from driftsim.simulator.listening.acts import lines_of
from driftsim.text import stance
from driftsim.text.mentions import VALUE

Verdict = Literal["answered", "unanswered", "repeated"]

_AN_ESSAY = 500
_LACKS = re.compile(r"(?i)\b(?:do ?n[o'’]?t|can(?:no|['’])?t) (?:\w+ )?(?:have|find)\b|\b(?:not sure|unsure)\b")
_TAKES_ANOTHER_WAY = re.compile(r"(?i)\byes\b|\bago\b")
_OFFERS_MORE = re.compile(r"(?i)\b(?:any|some)thing else\b|\bfurther (?:help|assist)")


def seeks_a_yes(turn: Turn) -> bool:
    return any(line.act == "confirm" and not _OFFERS_MORE.search(line.text) for line in lines_of(turn.text, ""))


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
        is_rhetorical = not reply and not turn.text.rstrip().endswith("?") and len(turn.text) > _AN_ESSAY
        if is_rhetorical or not (turn.questions or seeks_a_yes(turn)):
            return None
        reply, wanted = STOP_TOKEN.sub("", reply).strip(), _wanted(turn)
        fresh = set(VALUE.findall(f": {reply}")) - self._values_said
        self._values_said |= fresh
        lacks = bool(_LACKS.search(reply)) or stance.pleads_ignorance(reply.replace("’", "'"))
        if wanted and not seeks_a_yes(turn) and all(one in self._given for one in wanted):
            return "repeated"
        if fresh and not lacks and len(wanted) == 1:
            self._given += wanted
        is_only_a_question = all(part.endswith("?") for part in re.findall(r"[^.!?]+[.!?]?", reply))
        evades = (lacks or is_only_a_question) and not (
            fresh or stance.approves(reply) or _TAKES_ANOTHER_WAY.search(reply)
        )
        return "unanswered" if not reply or evades else "answered"
