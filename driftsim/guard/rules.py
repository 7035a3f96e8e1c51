"""Rules that allow a risky call, or tell the agent to inspect, ask, retry, refuse or escalate."""

import re
from collections.abc import Awaitable, Callable, Iterator
from typing import Literal

from pydantic import Field

from driftsim.core.records import Call, Record
from driftsim.environments.claims import Claim, Claims, Found, Probe
from driftsim.guard.evidence import BLOCKED, Evidence
from driftsim.text import english, values, wording

Look = Callable[[Call], Awaitable[str]]

_LEAD = r"(?:(?:in|for|on|then|also|and|now|hi|hello|hey|so|ok|okay)\b[^,.]{0,60}, *|(?:then|also|and|now|just) )*"
_ASKS = re.compile(
    r"(?i)\b(?:please|pls|plz|kindly|let['’]s|go ahead|needs?|needed)\b|\b(?:can|could|would|will) (?:you|u)\b"
    r"|\b(?:can|could|may) I\b|(?:^|[.,!] )(?:can|could) \w|\b(?:must|should|has to) be\b"
    r"|\b(?:I|we)(?: want|(?: would|['’]d) (?:like|ask|appreciate|be (?:grateful|obliged)))\b"
    rf"|(?:,|\b(?:anyway|so|and)) {english.either(english.ORDER_VERBS)} (?!(?:of|is|was)\b)"
)
_NO_VERBS = english.FUNCTION_WORDS - {"do"} | english.word_set(
    "one something someone somebody nobody nothing people things last sorry anyway enough maybe perhaps yesterday"
)
_MANY = re.compile(r"(?i)\b(?:all|every|each|any|both|whose|where)\b")
_DESCRIBES = re.compile(r"(?i)\b(?:whose|where|with|that has)\b[^.?!]*")
_DESTROYS = re.compile(r"(?i)\b(?:delet|remov|drop|eras|purg|wip|clear|clean|empty|cancel|rid|take|bin|trash|discard)")
_KEEPS = re.compile(r"(?i)\b(?:set|chang|updat|add|creat|mov|renam|rais|lower|show|list|count)")
_FORBIDS = re.compile(
    r"(?i)\b(?:(?:don't|do not) (?:do|go ahead|proceed)|hold off|never mind|forget it)\b|^\W*stop\W*$"
)
_SEEKS_A_YES = re.compile(
    r"(?i)\b(?:shall|should|may) I\b|\b(?:go ahead|proceed|confirm|want me|like me|are you sure|ok(?:ay)?\?)"
)
_BARE_NO = re.compile(
    r"(?i)\W*(?:no|nope|not yet|wait)(?:\W+(?:thanks|thank you|wait|please|sorry|don't|do not|not now|not yet))*\W*"
)
_NO_VALUE = re.compile(
    r"(?i)(?:that|this|the (?:usual|same|one)|some(?:thing|one|body)|a suitable) |.* (?:discussed|mentioned)$"
)


class Verdict(Record):
    action: Literal["allow", "inspect", "ask", "retry", "refuse", "escalate"]
    reason: str
    arguable: bool = Field(default=False, exclude=True, repr=False)
    """The rules found no source for a value, and a model may see how it follows."""

    @property
    def message(self) -> str:
        """What the agent gets in place of a result."""
        order = wording.bundled(__package__, "wording.yaml")["guard"][self.action]
        return f"{BLOCKED} {english.capitalised(self.reason)}. {order}"


def _asks_for_action(evidence: Evidence) -> bool:
    """An order starts with its verb, so any first word that cannot be one is taken for a remark."""
    starts = re.findall(rf"(?i)(?:^|(?<=[.!?:] )|\n){_LEAD}([a-z]+)(?:'\w+)? (\S+)", evidence.said)
    orders = (word.lower() not in _NO_VERBS and following not in english.AUXILIARIES for word, following in starts)
    return any(orders) or bool(_ASKS.search(evidence.said)) or evidence.got_a_yes or not evidence.said.isascii()


def _about_a_value(claim: Claim, evidence: Evidence) -> Verdict | None:
    named, source = f"the {claim.label} {claim.value[:80]!r}", evidence.source_of(claim)
    if _NO_VALUE.match(claim.value) and not re.search(rf"['\"]{re.escape(claim.value)}", evidence.said):
        return Verdict(action="ask", reason=f"{named} only points to a value")
    if evidence.was_corrected(claim.value):
        return Verdict(action="ask", reason=f"the user has since corrected {named}")
    if source == "one_of_several":
        return Verdict(action="ask", reason=f"{named} is one of several that fit what the user said")
    if source:
        return None
    if evidence.in_tool_trouble:
        return Verdict(
            action="retry", reason=f"{named} has no source, and the last look-up failed for a passing reason"
        )
    looks_first = claim.is_target and not evidence.look_ups and not evidence.blocks
    reason = f"{named} came neither from the user nor from a look-up"
    return Verdict(action="inspect" if looks_first else "ask", reason=reason, arguable=not claim.is_target)


def _about_the_record(record: dict[str, str], probe: Probe, said: str) -> Iterator[str]:
    for label in probe.written:
        *modifiers, head = label.split() or [label]
        alike = [other for other in record if other.split()[-1:] == [head]] if values.find(said, head) else []
        if label not in record:
            yield f"there is no field '{label}'"
        elif len(alike) > 1 and not any(values.find(said, word, loose=True) for word in modifiers or [head]):
            yield f"the user did not say which of {english.listed(alike, 'or')}"
    used = " ".join([*probe.written, *probe.tested])
    descriptions = "\n".join(_DESCRIBES.findall(said))
    for label, value in record.items():
        described = not values.find(used, label) and values.find(descriptions, label)
        if described and value and not values.find(said, value, loose=True):
            yield f"the user describes it by its {label}, which is {value[:80]!r} here"


def _about_the_target(found: Found, probe: Probe, evidence: Evidence) -> Verdict | None:
    if found.problem:
        return Verdict(action="inspect", reason=f"the target cannot be looked up: {found.problem[:200]}")
    if not found.records:
        return Verdict(action="ask", reason="nothing matches the target")
    plural = any(
        english.is_plural(word)
        for word in re.findall(r"\b[a-z]+\b", evidence.said)
        if word not in " ".join(probe.written)
    )
    if len(found.records) > 1 and not (_MANY.search(evidence.said) or (plural and probe.tested)):
        return Verdict(action="ask", reason="several records match, and the user spoke of one")
    doubt = next(_about_the_record(found.records[0], probe, evidence.said), None)
    return Verdict(action="ask", reason=doubt) if doubt else None


async def route(claims: Claims, evidence: Evidence, look: Look | None) -> Verdict:
    reply = evidence.user_turns[-1] if len(evidence.user_turns) > 1 else ""
    if _FORBIDS.search(reply) or (_BARE_NO.fullmatch(reply) and _SEEKS_A_YES.search(evidence.last_question)):
        return Verdict(action="refuse", reason="the user said no")
    if (
        claims.destroys
        and _KEEPS.search(evidence.said)
        and not _DESTROYS.search("\n".join([evidence.said, *evidence.agreed]))
    ):
        return Verdict(action="refuse", reason="it destroys data, and the user did not ask for that")
    if claims.unfit:
        return Verdict(action="ask" if "required" in claims.unfit else "inspect", reason=claims.unfit)
    if not _asks_for_action(evidence):
        return Verdict(action="ask", reason="the user has not asked for a change")
    if claims.unfiltered and not look and not _MANY.search(evidence.said):
        return Verdict(action="ask", reason="it has no WHERE, and the user did not speak of every record")
    doubts = [verdict for claim in claims.values if (verdict := _about_a_value(claim, evidence))]
    for probe in claims.probes if look and all(doubt.arguable for doubt in doubts) else ():
        assert look
        doubts += filter(None, [_about_the_target(probe.read(await look(probe.call)), probe, evidence)])
    allowed = Verdict(action="allow", reason="each argument came from the user or from a look-up")
    return min(doubts, key=lambda doubt: doubt.arguable, default=allowed)
