"""The check on every spoken turn."""

import re
from collections.abc import Sequence

from driftsim.core import grounding, values, wording
from driftsim.core.records import Fact
from driftsim.personas.persona import Persona
from driftsim.simulator.speak import label_of
from driftsim.simulator.turns import Move

SPARE_WORDS = 1

_SIGNS_OFF = re.compile(r"(?i)\b(?:(?:good)?bye|come back|see you|that'?s (?:all|(?:quite )?enough)|done here)\b")
_TAKES_OVER = re.compile(
    r"(?i)\b(?:your?\b(?! (?:know|see)\b)|(?:I|we)(?:'ll| will) (?!need|go with|say|take (?!note)))"
)
"""Someone who gives a detail talks about it. To talk about the listener, or promise a deed, is the agent's part."""
_DOUBTS_IT = r"(?i)(?:\bnot|n't|\bnever|\bor|\bthan|\bno to\b[^.,;]*) (?:be |the |use )?['\"]?$"


def leaked(text: str, moves: Sequence[Move], unreleased: Sequence[Fact]) -> list[str]:
    """The names of the unreleased facts whose values the text holds, outside what was meant to be said."""
    for said in (words for move in moves for words in move.words.values() if len(words) > 1):
        text = text.replace(said, " ")
    return [fact.name for fact in unreleased if values.find(text, fact.value) or values.betrays(text, fact.value)]


def _place_of(text: str, value: str) -> tuple[int, int] | None:
    """Where the value stands letter for letter. Only a plain word may change its case."""
    normal = str if re.search(r"\d", value) else str.lower
    return next((span for span in values.find(text, value) if normal(text[span[0] : span[1]]) == normal(value)), None)


def _altered(text: str, moves: Sequence[Move]) -> str | None:
    places = []
    for move in moves:
        for words in move.words.values():
            if (span := _place_of(text, words)) is None or re.search(_DOUBTS_IT, text[: span[0]]):
                return f"it must say {words}"
            if re.match(r"['\"]?\?", text[span[1] :]):
                return f"it must state {words}, and not ask"
            places.append((span, move))
    if len(places) < 2:
        return None
    # Each of several values must have its own name in its own clause.
    for (start, end), move in places:
        others = [span for span, other in places if other is not move]
        left = max((stop for _, stop in others if stop <= start), default=0)
        right = min((begin for begin, _ in others if begin >= end), default=len(text))
        before = re.split(r"[.;!?] |, and | and " if left else r"^$", text[left:start])[-1]
        after = re.split(r"[.,;!?]| and ", text[end:right])[0]
        if move.kind not in ("permit", "reroute", "choose", "affirm"):
            label = grounding.vocabulary([label_of(move.fact or "")])
            rival = grounding.vocabulary(label_of(other.fact or "") for _, other in places if other is not move)
            if ((label - rival) or label).isdisjoint(grounding.vocabulary([before, after])):
                return f"it must name the {label_of(move.fact or '')}"
    return None


def _wrong_stance(text: str, moves: Sequence[Move]) -> str | None:
    """A yes must stay a yes, and an evasion must not become an answer."""
    stances = wording.bundled(__package__, "stances.yaml")
    if not any(move.kind in stances for move in moves):
        return None
    for move in moves:
        text = re.sub(re.escape(move.words["value"]), "X", text, flags=re.IGNORECASE) if "value" in move.words else text
    for move in moves:
        stance = stances.get(move.kind, {})
        missing = "has" in stance and not re.search(stance["has"], text, re.IGNORECASE | re.VERBOSE)
        alone = all(stances.get(other.kind) == stance for other in moves)
        contrary = alone and "lacks" in stance and re.search(stance["lacks"], text, re.IGNORECASE | re.VERBOSE)
        if missing or contrary:
            return "it must mean the same"
    return None


def problem_with(
    text: str, draft: str, moves: Sequence[Move], unreleased: Sequence[Fact], persona: Persona
) -> str | None:
    """Why a model's wording of the draft cannot be used. The reason never names an unreleased value."""
    text = text.replace("’", "'")
    if not re.search(r"\w", text) or len(text) > 2 * len(draft) + 120:
        return "it must be short, and not empty"
    own_phrases = [draft, *(phrase for move in moves for phrase in persona.phrases(move.kind))]
    informs = any("value" in move.words for move in moves)
    taken_over = informs and any(
        words.lower() not in " ".join(own_phrases).lower() for words in _TAKES_OVER.findall(text)
    )
    if grounding.other_voice(text, draft) or taken_over or re.fullmatch(r"\(.*\)", text) or "your request" in text:
        return "it must be in the customer's voice"
    known = grounding.vocabulary(own_phrases)
    if leaked(text, moves, unreleased) or grounding.invention(text, known, spare_words=SPARE_WORDS):
        return "it must add nothing"
    stays = not {"thanks", "leave", "accept_refusal", "accept_handover"} & {move.kind for move in moves}
    if stays and _SIGNS_OFF.search(text):
        return "it must not say goodbye"
    # The user's own facts are "my", never "your".
    labels = {word for move in moves if move.fact for word in values.key(label_of(move.fact))}
    if any(word in labels for word in re.findall(r"\byour (\w+)", text.lower())):
        return "it must be in the customer's voice"
    return _altered(text, moves) or _wrong_stance(text, moves)
