"""What each sentence of a turn does: ask, seek a yes, report, refuse and so on."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import combinations, pairwise

from driftsim.simulator.listening.learned import Linear, act_model
from driftsim.simulator.listening.vocabulary import content
from driftsim.text import english
from driftsim.text.mentions import VALUE
from driftsim.text.sentences import Sentence, sentences
from driftsim.text.stems import stem

ASKING = ("ask", "pick")
WANTING = (*ASKING, "confirm", "repeat", "explain", "everything", "greet")
"""The acts that need an answer. training/README.md defines every act."""

_SECOND_REQUEST = re.compile(
    r"(?i),? and (?=(?:also |please )*(?:let me know|tell me|say|provide|share|specify|(?:could|can|would) you) )|; "
)
_OPEN_QUESTION = re.compile(
    r"(?i)(?:^|[,:—] ?)(?:\w+ )?(?:what|which|who|whom|whose|where|when)\b[^,:—]*\?$"
    r"|(?:^|[,:—] ?(?:\w+ )?)(?:could|can|would) you (?:please )?"
    r"(?:provide|share|send|give|specify|(?:tell me|let me know) (?:the|your))\b"
)
_OFFERS_TO_ACT = re.compile(
    r"(?i)(?:(?:shall|should) I|(?:would you like|do you want|want) me to|.*\b(?:if|whether) I should) .*\?$"
)
_ORDER = re.compile(
    r"(?i)(?:^|, |\b(?:please|kindly|just) )"
    r"(?:indicate|state|tell me|let me know|send me|give me|provide|share|specify|choose|pick|confirm) "
    r"(?:the|your|one|which|what|who|how)\b|\bplease (?:reply|confirm)\b"
)
_COURTEOUS_IF = re.compile(r"(?i)\bif you (?:could|would) (?!like|prefer|rather)")
"""In "I would be grateful if you could state it", nothing is conditional."""
_TOKEN = re.compile(r"[^\W\d_]+(?:'\w+)?|[?:,!→]")
_LONGEST = 60
_CUES = english.FUNCTION_WORDS | english.word_set(
    "need else also too anything yes can't couldn't don't won't i'll i've i'd i'm now once ? let know confirm want like"
)


@dataclass(frozen=True)
class Line:
    """A sentence, and the chance of each act."""

    sentence: Sentence
    chances: dict[str, float]

    @property
    def text(self) -> str:
        return self.sentence.text

    def chance(self, *acts: str) -> float:
        return sum(self.chances.get(act, 0) for act in acts)

    @property
    def is_question(self) -> bool:
        return _is_marked_as_a_question(self.text)

    @property
    def is_an_order(self) -> bool:
        """It tells the user outright to supply something."""
        plain = _COURTEOUS_IF.sub("please ", self.text)
        return bool(_ORDER.search(plain)) and not re.search(r"(?i)\b(?:if|should)\b you", plain)

    @cached_property
    def act(self) -> str:
        """The likeliest, where the ways of wanting an answer count together, since to miss one does most harm."""
        act = max(WANTING if self.chance(*WANTING) > 0.45 or self.is_an_order else self.chances, key=self.chance)
        return act if act in WANTING or self.chance(act) > 0.33 else "remark"


def _is_marked_as_a_question(text: str) -> bool:
    return text.rstrip(") ").endswith(("?", "？"))  # Not one in quotes, which is somebody else's.


def _tokens(text: str) -> list[str]:
    def kind(value: re.Match[str]) -> str:
        shouted = value.group().isupper() and value.group().replace(" ", "").isalpha() and len(value.group()) > 3
        if shouted or re.match(r"(?i)\W*(?:yes|no|confirm)\b", value.group()):
            return value.group()
        return " NUMBER " if re.search(r"\d", value.group()) else " NAME "

    tokens = _TOKEN.findall(VALUE.sub(kind, text).lower())
    return tokens if len(tokens) <= _LONGEST else tokens[: _LONGEST // 2] + tokens[-_LONGEST // 2 :]


def asks_a_question(request: str) -> bool:
    return any(part.split()[0].lower() in english.WH_WORDS for part in re.split(r"[.?!] ", request) if part.strip())


def features(turn: Sequence[Sentence], at: int, before: Sequence[str], request: str) -> Iterator[str]:
    """Of one sentence, given the acts of those before it."""
    sentence, tokens = turn[at], _tokens(turn[at].text)
    marked = ["^", *tokens, "$"]
    mood = "question" if _is_marked_as_a_question(sentence.text) else "statement"
    place = "item" if sentence.depth else "prose"
    yield from tokens
    yield from (f"~{stem(token)}" for token in tokens if len(token) > 4)
    yield from map(" ".join, pairwise(marked))
    yield from map(" ".join, zip(marked, marked[1:], marked[2:], strict=False))
    yield from (f"{mood}: {token}" for token in tokens)
    yield from (f"{left} … {right}" for left, right in combinations((t for t in tokens if t in _CUES), 2))
    yield from (f"{place} {mood}", f"{place} of {min(len(tokens) // 3, 6)}")
    yield f"{place} {mood} after {before[-1] if before else 'nothing'}"
    yield from (f"{mood} somewhere after {act}" for act in before)
    following = turn[at + 1] if at + 1 < len(turn) else None
    yield f"{mood} before {'nothing' if not following else 'a list' if following.depth > sentence.depth else 'more'}"
    yield f"{place} {mood}, {'a' if any('?' in later.text for later in turn[at + 1 :]) else 'no'} question follows"
    own = content(sentence.text)
    yield f"{mood} shares {round(3 * len(own & content(request)) / len(own)) if own else 'nothing'}"
    if asks_a_question(request):
        yield f"{mood} {'with' if 'number' in tokens or 'name' in tokens else 'without'} values, to a question"
    if lead_in := next((n for n in reversed(range(at)) if turn[n].depth < sentence.depth), -1) + 1:
        yield f"{mood} under {before[lead_in - 1]}"
        yield from (f"under: {token}" for token in _tokens(turn[lead_in - 1].text))


def classified(turn: Sequence[Sentence], request: str, model: Linear) -> list[Line]:
    lines: list[Line] = []
    acts: list[str] = []
    for at, sentence in enumerate(turn):
        found = {"remark": 1.0} if sentence.is_data else model.chances(sorted(set(features(turn, at, acts, request))))
        if _OPEN_QUESTION.search(sentence.text):  # A yes cannot answer it.
            found["ask"] = found.get("ask", 0) + found.pop("confirm", 0) + found.pop("offer", 0)
        elif _OFFERS_TO_ACT.match(sentence.text) and not re.search(r"\bor\b", sentence.text):  # A yes is all it takes.
            leave = found.pop("ask", 0) + found.pop("pick", 0)
            likelier = max(("confirm", "offer"), key=lambda act: found.get(act, 0))
            found[likelier] = found.get(likelier, 0) + leave
        if len(sentence.text.split()) < 3:  # A bare "Hello!" asks nothing.
            found["remark"] = found.get("remark", 0) + found.pop("greet", 0)
            if len(turn) > 4:  # In a long turn, a bare value is a detail and not the answer.
                found["remark"] += found.pop("done", 0) if VALUE.search(f": {sentence.text}") else 0
        lines.append(Line(sentence, found))
        acts.append(lines[-1].act)
    return lines


@lru_cache(maxsize=2048)
def lines_of(turn: str, request: str) -> Sequence[Line]:
    clauses = [
        replace(sentence, text=clause)
        for sentence in sentences(turn)
        for clause in ([sentence.text] if sentence.is_data else _SECOND_REQUEST.split(sentence.text))
        if clause.strip()
    ]
    return classified(clauses, request, act_model())
