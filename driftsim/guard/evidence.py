"""What an agent has been told and shown, and whether a value follows from it."""

import ast
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from driftsim.core import messages
from driftsim.core.messages import ASK_USER, Message
from driftsim.environments.claims import Claim
from driftsim.text import dates, english, stance, values

BLOCKED = "Error: this call was not carried out."

_YES = re.compile(
    r"(?i)\b(?:yes|yep|yeah|sure|correct|exactly|go ahead|go for it|please do|do it|that's (?:right|it))\b"
)
_NO = re.compile(r"(?i)^\W*(?:no|nope)\b|\bnot\b|\bif you (?:think|say)\b|\bjust go ahead\b")
_TROUBLE = re.compile(r"(?i)\b(?:429|50[234])\b|timed? ?out|rate.limit|try again")
_RELATIVE_DAY = re.compile(r"(?i)\b(?:today|tomorrow|yesterday|tonight|next|last|this \w+day|in \w+ (?:day|week)s?)\b")
_CORRECTS = re.compile(r"(?i)\b(?:meant|sorry|actually|correction|wrong|mistake|instead|should be)\b")
_ENDINGS = ("", "st", "nd", "rd", "th")
_FIRST_FEW = re.compile(r"(?i)\blimit\W+\d+|\bhead\b(?: -\w*(?: \d+)?)?")


def _records(data: Any) -> list[str]:
    """The items of the lists in a result, however deep, and the plain values beside them as one more."""
    if isinstance(data, list | tuple):
        return [
            json.dumps(list(item.values()) if isinstance(item, dict) else item, ensure_ascii=False, default=str)
            for item in data
        ]
    if not isinstance(data, dict):
        return []
    inner = [record for value in data.values() for record in _records(value)]
    plain = json.dumps([v for v in data.values() if not isinstance(v, list | dict)], ensure_ascii=False, default=str)
    return [*inner, plain] if len(inner) > 1 else [" ".join([*inner, plain])]


def _parsed(result: str) -> Any:
    try:
        return json.loads(result)
    except ValueError:
        return ast.literal_eval(result) if "\n" not in result else json.loads(result)


def _forms(claim: Claim) -> list[str]:
    """How a person may have put the value."""
    forms = [
        claim.value,
        re.sub(r"(?<=[a-z]{3})e?d$", "", claim.value),
        re.sub(r"(?<=[a-z]{3})(?:d|[lp]ed)$", "", claim.value),
    ]
    if (number := values.as_number(claim.value)) is not None and re.search(r"(?i)cents?|pence", claim.label):
        forms.append(f"{number / 100:f}")
    if (moment := re.match(r"\d{4}-(\d\d)-(\d\d)", claim.value)) and 0 < int(moment[1]) <= 12:
        month, day = dates.MONTHS[int(moment[1]) - 1], int(moment[2])
        forms += [
            moment.group(),
            *(f"{month} {day}{end}" for end in _ENDINGS),
            *(f"{day}{end} {of}{month}" for end in _ENDINGS for of in ("", "of ")),
        ]
    return forms


def _shape(text: str) -> str:
    return re.sub(r"\d+", "0", re.sub(r"[A-Za-z]+", "A", text))


@dataclass(frozen=True)
class LookUp:
    asked: str
    result: str

    @property
    def failed(self) -> bool:
        return messages.is_an_error(self.result)

    @property
    def records(self) -> list[str]:
        try:
            found = _records(_parsed(self.result))
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            lines = self.result.split("\n")
            # A table's first line is its header.
            found = lines[1:] if len(lines) > 1 and lines[0].startswith('["') else lines
        return [record for record in found if record.strip("[] ")] or [self.result]


@dataclass
class Evidence:
    user_turns: list[str] = field(default_factory=list)
    agreed: list[str] = field(default_factory=list)
    """The system prompt, and what the agent put forward that got a yes."""
    look_ups: list[LookUp] = field(default_factory=list)
    last_question: str = ""
    """What the user's last turn replies to."""
    blocks: int = 0
    """How many calls were stopped since the user last spoke."""

    @classmethod
    def in_(cls, transcript: Sequence[Message]) -> "Evidence":
        evidence, calls, proposal = cls(), dict[object, dict[str, Any]](), ""
        for message in transcript:
            text, call = messages.text_of(message), calls.get(message.get("tool_call_id"), {})
            if message["role"] == "assistant":
                calls |= {made["id"]: made["function"] for made in message.get("tool_calls") or ()}
                proposal = text
            elif message["role"] in ("system", "developer"):
                evidence.agreed.append(text)
            elif message["role"] == "user" or call.get("name") == ASK_USER:
                evidence.user_turns.append(text)
                evidence.last_question = str(proposal := call.get("arguments", proposal))
                if proposal and _YES.search(text) and not _NO.search(text):
                    evidence.agreed.append(str(proposal))
                evidence.blocks = 0
            elif text.startswith(BLOCKED):
                evidence.blocks += 1
            else:
                evidence.look_ups.append(LookUp(str(call.get("arguments", "")), text))
        return evidence

    @property
    def said(self) -> str:
        return "\n".join(self.user_turns)

    @property
    def got_a_yes(self) -> bool:
        return any(_YES.search(turn) or stance.says_yes(turn) for turn in self.user_turns[1:])

    @property
    def in_tool_trouble(self) -> bool:
        return any(last.failed and _TROUBLE.search(last.result) for last in self.look_ups[-1:])

    def _is_worked_out(self, value: str) -> bool:
        """A flag, a share given in percent, or a day given as "tomorrow"."""
        return values.as_number(value) in {0, 1, *values.factors_in(self.said)} or (
            values.type_of(value) == "date" and bool(_RELATIVE_DAY.search(self.said))
        )

    def _singles_out(self, look_up: LookUp, value: str) -> bool:
        """Whether the user's words fit the record that has the value better than any other."""
        words = set(values.key(self.said)) - english.FUNCTION_WORDS
        scores = [(len(words.intersection(values.key(r))), bool(values.find(r, value))) for r in look_up.records]
        best = max(score for score, _ in scores)
        if (
            _FIRST_FEW.search(look_up.asked)
            and not best
            and not re.search(r"(?i)\b(?:where|order by|grep|sort)\b", look_up.asked)
        ):
            return False  # The first of many is not the only one.
        return all(has_it for score, has_it in scores if score == best)

    def was_corrected(self, value: str) -> bool:
        """A later turn puts right what was said, with another id of the same shape."""
        last = max(
            (at for at, turn in enumerate(self.user_turns) if values.find(turn, value)), default=len(self.user_turns)
        )
        later = (turn for turn in self.user_turns[last + 1 :] if _CORRECTS.search(turn))
        is_an_id = re.search(r"\d", value) and values.type_of(value) == "text"
        return bool(is_an_id) and any(
            _shape(word) == _shape(value) for turn in later for word in re.findall(r"\w[\w-]*", turn)
        )

    def source_of(self, claim: Claim) -> Literal["user", "look_up", "one_of_several"] | None:
        told = "\n".join([self.said, *self.agreed])
        in_words = any(values.find(told, form, loose=True) for form in _forms(claim))
        if in_words or (not claim.is_target and self._is_worked_out(claim.value)):
            return "user"
        # A result that only repeats what the agent sent shows nothing.
        showing = [
            look_up
            for look_up in self.look_ups
            if not look_up.failed
            and values.find(look_up.result, claim.value)
            and not values.find(_FIRST_FEW.sub("", look_up.asked), claim.value)
        ]
        if any(self._singles_out(look_up, claim.value) for look_up in showing):
            return "look_up"
        return "one_of_several" if showing else None
