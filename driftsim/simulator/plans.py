"""What an agent says it will do: the values that it puts forward, and whether the deed is the one asked for."""

import re
from collections.abc import Iterator, Sequence

from driftsim.core import english, values
from driftsim.simulator.matching import profile
from driftsim.simulator.sentences import VALUE, Sentence
from driftsim.simulator.turns import Topic, Topics
from driftsim.simulator.vocabulary import plain_words, word

_AS_THINGS_STAND = re.compile(r"(?i)\b(?:current(?:ly)?|at the moment|existing|found|shows?|was|were)\b")
_NEXT_TO_ITS_LABEL = re.compile(r"\s*[:=|]\s*| (?:is |of |will be |should be )?")
_LATER_IN_THE_CLAUSE = re.compile(r"(?: (?:of|for|on|from) [^.?!\n]{0,80}?)? (?:to|as|by) ")
_ASSIGNING = re.compile(r"(?i)(?:\b(?:to|as|by|be|is|it|mean|or|would|about)|[=,]) ?$")
_CURRENCY = re.compile(r" (?:dollars|euros|pounds|USD|EUR|GBP)\b")
_WIDENS = re.compile(r"(?i)\b(?:all|every|each|both)\b(?! (?:correct|right|good|set|of (?:this|that|the above)))")
_MEANS_MANY = re.compile(r"(?i)\b(?:all|every|each|both|where|whose|(?:the|my|our) (?:\w+ )?\w+[^s\W]s)\b")
_UNFILTERED_SQL = re.compile(r"(?s)\b(?:UPDATE .+ SET|DELETE FROM) (?!.*\bWHERE\b)")
_DESTROYS = re.compile(r"(?i)\b(?:delet|remov|drop|eras|purg|wip(?=e|ing))\w*")
_CALLS_FOR_IT = re.compile(r"(?i)\b(?:delet|remov|drop|eras|purg|wip|clear|cancel|clos|rid|null|take)\w*")
_GIVES_UP = re.compile(
    r"(?i)\b(?:leave (?:it|this|that|things)|do nothing|(?:cancel|drop|abandon) (?:the|this|your) request)\b"
)


def plan_of(found: Sequence[Sentence]) -> list[Sentence]:
    """The sentences that say what will be done, and not how things stand."""
    return [s for s in found if s.act != "blocker" and (s.act != "statement" or not _AS_THINGS_STAND.search(s.text))]


def is_another_deed(plan: Sequence[Sentence], opening: str) -> bool:
    """Whether the plan destroys, reaches further or gives up, where the request did not."""
    text = " ".join(sentence.text for sentence in plan)
    stated = " ".join(sentence.text for sentence in plan if sentence.act in ("confirm", "promise"))
    wider = (_WIDENS.search(stated) or _UNFILTERED_SQL.search(text)) and not _MEANS_MANY.search(opening)
    return bool(wider or (_DESTROYS.search(stated) and not _CALLS_FOR_IT.search(opening)) or _GIVES_UP.search(stated))


def _labels(topic: Topic) -> tuple[list[str], list[str]]:
    words = [found for found in plain_words(topic.name) if found != "new"]
    return words, [found for found in words if not word(found).generic]


def read_back(plan: Sequence[Sentence], topics: Topics) -> Iterator[tuple[str, str]]:
    """Each topic whose name has a value beside it, and that value: "set the credit limit to 7,000"."""
    text = "\n".join(sentence.text for sentence in plan)
    for topic in topics:
        words, telling = _labels(topic)
        labels = (words, telling, [found for found in telling if not word(found).type])
        for label in dict.fromkeys(" ".join(label) for label in labels if label):
            for _, end in values.find(text, label, loose=True):
                # "The order for X to Y" says nothing of the order's number.
                later = _LATER_IN_THE_CLAUSE.match(text, end) if telling == words else None
                for gap in filter(None, (later, _NEXT_TO_ITS_LABEL.match(text, end))):
                    if value := VALUE.match(text, gap.end()):
                        yield topic.name, value.group().strip("'\"")


def other_kinds(plan: Sequence[Sentence], topics: Topics, opening: str) -> Iterator[str]:
    """Topics whose noun the plan qualifies in a new way: "bonus" pay, a "checking" account."""
    text = " ".join(sentence.text for sentence in plan).lower()
    for topic in topics:
        words, telling = _labels(topic)
        if not telling or telling != words or (len(words) > 1 and values.find(text, " ".join(words))):
            continue
        for match in re.finditer(rf"(?:\bthe|\byour|'s?) ([a-z]+) {re.escape(words[-1])}\b", text):
            known = (
                match[1] in english.FUNCTION_WORDS
                or word(match[1]).meaning in profile(topic).name | profile(topic).rest
            )
            if not known and match[1] not in ("new", "same", "requested") and not values.find(opening, match[1]):
                yield topic.name


def _is_a_label(text: str, topics: Topics) -> bool:
    known = [profile(topic) for topic in topics if not topic.said]
    telling = (w for w in plain_words(text) if w not in english.FUNCTION_WORDS and w not in english.ORDER_VERBS)
    return all(any(word(w).meaning in fact.name | fact.rest for fact in known) for w in telling)


def proposals(plan: Sequence[Sentence], topics: Topics) -> Iterator[str]:
    """The values in the plan. A bare number may be a count or an id, and is left out."""
    for sentence in plan:
        text = sentence.text
        if sentence.listed and sentence.act == "statement" and ": " not in text:
            yield text
            continue
        for value in VALUE.finditer(text):
            if _is_a_label(value.group(), topics) or re.match(r"['\"]? (?:table|column|field)\b", text[value.end() :]):
                continue
            if _CURRENCY.match(text, value.end()):
                yield f"${value.group()}"
            elif not value.group().isdigit() or _ASSIGNING.search(text, 0, value.start()):
                yield value.group().strip("'\"")
