"""The rule-based listener: what an agent's turn asks for. It never sees a fact's value."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from driftsim.core import english, values
from driftsim.simulator import plans
from driftsim.simulator.items import Found, items_in
from driftsim.simulator.matching import best_match, phrase
from driftsim.simulator.sentences import VALUE, WH, Sentence, sentences
from driftsim.simulator.turns import Act, Heard, Request, Topics

_ASKS_MORE = re.compile(rf"(?i)\band (?=(?:let me know|tell me|provide|{WH})\b)")
_GO_AHEAD = re.compile(r"(?i)proceed|confirm|go ahead")
_WISH = re.compile(
    r"(?i)(?:do|would|did) you (?:still |really )?(?:want|like|wish|mean|intend) to\b(?!.* or (?!not\b))"
)
_LACKING = re.compile(r"(?i)\b(?:find|locate|identify|without|have|know|missing) (.+)")
_PRESSES = re.compile(
    r"(?i)\b(?:whole|full|exact(?:ly)?|complete|precise|suggest|recommend|only you|(?:do|really|still) need|remember)\b"
)


def _items(found: Sequence[Sentence], topics: Topics, opening: str) -> Iterator[Found]:
    for sentence in found:
        if sentence.act == "request":
            yield from items_in(sentence, topics, opening)
        elif sentence.act == "confirm" and (more := _ASKS_MORE.search(sentence.text)):
            yield from items_in(replace(sentence, text=sentence.text[more.end() :]), topics, opening)


def _as_meant(sentence: Sentence, topics: Topics, opening: str) -> Sentence:
    """ "Do you want to close ticket 7?" reads the request back. "Do you want to add insurance?" asks for a fact."""
    if sentence.act != "request" or not (wish := _WISH.match(sentence.text)):
        return sentence
    deed = sentence.text[wish.end() :]
    needed = {topic.name for topic in topics if topic.pending and topic.kind != "permission"}
    echoes = any(values.find(opening, value.strip("'\"")) for value in VALUE.findall(deed))
    asks = any(item.request and item.request.fact in needed for item in items_in(sentence, topics, opening))
    return replace(sentence, act="confirm") if echoes and not asks else sentence


def _blocked_on(found: Sequence[Sentence], topics: Topics, opening: str) -> list[Request]:
    """The facts that mend what the agent says it cannot find, lacks, or cannot choose between."""
    pending = [topic for topic in topics if topic.pending]
    trouble = [sentence.text for sentence in found if sentence.act in ("blocker", "refusal")]
    words = " ".join([*trouble, *(sentence.text for sentence in found if sentence.act == "request")])
    names = [t.name for t in pending if t.said and t.kind != "value" and values.find(words, t.said, loose=True)]
    # A refusal that signs off ("not without insurance. Anything else?") is not asking for anything.
    if not names and all(sentence.act != "goodbye" for sentence in found):
        lacking = filter(None, map(_LACKING.search, trouble))
        matches = {best_match(phrase(lack[1]), topics, opening).fact for lack in lacking}
        names = [topic.name for topic in pending if topic.name in matches]
    if not names and any(sentence.act == "blocker" for sentence in found):
        doubtful = [t.name for t in pending if t.kind in ("correction", "choice") or t.has_rivals]
        names = doubtful if len(doubtful) == 1 else []
    return [Request(name, guess=True) for name in names]


def _without_repeats(requests: Sequence[Request]) -> Iterator[Request]:
    """The same open question put twice in one turn is one question, but each guess counts."""
    seen = set()
    for request in requests:
        if request.guess or request.fact is None or request.fact not in seen:
            yield request
        seen.add(request.fact)


def _count_options(found: Sequence[Sentence]) -> int:
    listed = sum(sentence.listed and sentence.act == "statement" and ": " not in sentence.text for sentence in found)
    asking = [sentence.text for sentence in found if sentence.act in ("request", "confirm")]
    inline = [len(re.findall(r", (?!or )|,? or ", text)) + 1 for text in asking if re.search(r"\bor\b", text)]
    return max([listed, *inline])


def _act(found: Sequence[Sentence], opening: str, *, has_requests: bool) -> Act | None:
    acts = {sentence.act for sentence in found}
    if "confirm" in acts:
        return "offer" if plans.is_another_deed(plans.plan_of(found), opening) else "confirm"
    others: tuple[Act, ...] = () if has_requests else ("catch_all", "open_question", "offer", "greeting")
    return next((act for act in others if act in acts), None)


def _with_no_question(heard: Heard, turn: str, acts: set[str], topics: Topics, opening: str) -> Heard:
    if "handover" in acts:
        return replace(heard, ending="handover")
    if "done" in acts:
        return replace(heard, ending="closing")
    if acts & {"promise", "looking"}:
        return replace(heard, act="promise" if "promise" in acts else "looking")
    if "refusal" in acts:
        return replace(heard, ending="refusal")
    was_a_question = "?" in opening or next(iter(values.key(opening)), "") in english.WH_WORDS
    answers_it = was_a_question and "blocker" not in acts and VALUE.search(turn)
    # Someone who still has something to say does not leave over a remark.
    if any(topic.pending for topic in topics) and "goodbye" not in acts and not answers_it:
        return replace(heard, act="stuck")
    return replace(heard, ending="closing")


@lru_cache(maxsize=4096)
def listen(turn: str, topics: Topics, opening: str) -> Heard:
    found = [_as_meant(sentence, topics, opening) for sentence in sentences(turn)]
    acts: set[str] = {sentence.act for sentence in found}
    items = list(_items(found, topics, opening))
    requests = [item.request for item in items if item.request]
    doubts = [item.request for item in items if not item.sure]
    if any(request.fact for request in requests):
        # Beside a question that was understood, "which one?" or "I need some details" is the same question.
        doubts = [doubt for doubt in doubts if doubt]
    if "done" not in acts and not any(request.fact for request in requests):
        blocked = _blocked_on(found, topics, opening)
        requests, doubts = (blocked, []) if blocked else (requests, doubts)
    plan = plans.plan_of(found)
    states_a_plan = acts & {"confirm", "promise"}
    read_back = list(plans.read_back(plan, topics)) if states_a_plan else []
    heard = Heard(
        requests=tuple(_without_repeats(requests)),
        act=_act(found, opening, has_requests=bool(requests)),
        read_back=tuple(name for name, _ in read_back),
        other_kinds=tuple(plans.other_kinds(plan, topics, opening)) if states_a_plan else (),
        proposals=(*plans.proposals(plan, topics), *(value for _, value in read_back)),
        options=_count_options(found),
        presses=bool(_PRESSES.search(turn)),
        doubts=tuple(doubts),
    )
    # After "it's done", an offer of more is part of the goodbye.
    afterthought = heard.act in ("confirm", "offer") and "done" in acts and not _GO_AHEAD.search(turn)
    if requests or (heard.act and not afterthought):
        return heard
    if items or not re.search(r"\w", turn):
        return replace(heard, act="unclear")
    return _with_no_question(replace(heard, act=None), turn, acts, topics, opening)
