"""The rule-based listener: what an agent's turn asks for. It never sees a fact's value."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from driftsim.core import english, values
from driftsim.simulator.matching import Match, Phrase, best_match, phrase, profile
from driftsim.simulator.sentences import ASKING, AUXILIARY, VALUE, WH, Sentence, sentences
from driftsim.simulator.turns import Ending, Heard, Request, Topic
from driftsim.simulator.vocabulary import is_identity, plain_words, word

Topics = tuple[Topic, ...]

_PURPOSE = re.compile(
    r"(?i),? (?:so (?:that )?(?:i|we)\b|in order to\b|and (?:i|we)(?:'ll| will| can)\b|before (?:i|we)\b"
    r"|(?<!like )(?<!want )(?<!me )to (?:proceed|continue|verify|identify|locate|access"
    r"|assist|help|complete|process|get started)\b).*"
)
_ASIDE = re.compile(r"(?i)\([^()]*\)|,? (?:such as|for example|e\.g\.,?) .*")
_SEPARATOR = re.compile(r"(?i)(,? (?:and|or|as well as|along with|plus) (?:also )?|[,;] )")
_STARTS_A_QUESTION = re.compile(rf"(?i)(?:(?:\w+ )?{WH}\b|{AUXILIARY} |let me know|please )")
_YES_NO = re.compile(rf"(?i){AUXILIARY} ")
_WHICH_ONE = re.compile(r"(?i)\b(?:which|who|whom|whose|mean|meant|referring|in mind)\b")
_WHAT_TO_DO = re.compile(
    r"(?i)\bwhat (?:would you like|do you want|should i|shall i)(?: me)?(?: to)? do\b|\bhow (?:would you like|do you want|should i)(?: me)?(?: to)? proceed"
)
_ASSIGNS = r"(?:\s*[:=]\s*| (?:[^.?!\n]{0,60}? )??(?:is|to|as|be|of|by) | )"


def _pieces(text: str) -> Iterator[tuple[str, bool]]:
    """The items of one request, each with whether an "or" brought it in."""
    parts = _SEPARATOR.split(text)
    current, alternative = parts[0], False
    for separator, part in zip(parts[1::2], parts[2::2], strict=True):
        is_clause = re.search(r"(?i)\b(?:you|i|we)\b", " ".join(part.split()[:2]))
        if is_clause and not _STARTS_A_QUESTION.match(part):
            current += f" {part}"
        else:
            yield current, alternative
            current, alternative = part, "or" in separator.split() or (alternative and separator == ", ")
    yield current, alternative


def _requested_part(text: str) -> str:
    """The sentence without its lead-in, its purpose and its examples."""
    if re.search(rf"(?i): (?:\w+ )?{WH}\b", text):
        text = text.partition(": ")[2]
    asking = ASKING.search(text)
    if asking and not re.match(rf"(?i)(?:\w+ )?(?:what|which|who|where|how)\b", text):
        rest = text[asking.end() :]
        text = rest if re.search(r"\w", rest) else text
    elif question := re.search(
        rf"(?i)[,:;–—] ?(?=(?:\w+ )?{WH}\b|{AUXILIARY} (?:you|i|it|this|that)\b)", text
    ):
        if not _STARTS_A_QUESTION.match(text):
            text = text[question.end() :]
    return _PURPOSE.sub("", _ASIDE.sub("", text)).strip(" ,:.?!")


def _with_value_types(text: str) -> str:
    """ "Will you leave on March 9th?" is about a date, though it never says so."""

    def named(match: re.Match[str]) -> str:
        is_time = re.match(r"(?i)\d{1,2}(?::\d\d| ?[ap]m)", text[match.start() :])
        return "date" if values.type_of(match.group()) == "date" else "time" if is_time else match.group()

    return VALUE.sub(named, text)


def _by_elimination(text: str, asked: Phrase, topics: Topics) -> str | None:
    """The pending fact that "which one do you mean?" or "what should it be?" must be about."""
    pending = [topic for topic in topics if topic.pending]
    if _WHAT_TO_DO.search(text):
        return next(
            (t.name for t in pending if t.kind == "permission"),
            pending[0].name if len(pending) == 1 else None,
        )
    picking = bool(_WHICH_ONE.search(text))
    fitting = [t for t in pending if t.kind != "permission"]
    if len(fitting) > 1:
        fitting = [
            topic for topic in fitting if ("new" in profile(topic).name | profile(topic).rest) != picking
        ]
    about_the_change = all(
        w.generic or w.meaning in ("new", "chang", "delet") for w in (*asked.head, *asked.tail)
    )
    if about_the_change and asked.type not in (None, "id", "amount", "count"):
        fitting = [topic for topic in fitting if profile(topic).type in (None, asked.type)]
    elif not about_the_change:
        # The agent may have its own noun for the record: "which athlete?", where the table says "name".
        names_a_record = re.match(r"(?i)(?:for )?(?:which|whose|who)\b", text) and asked.type in (
            None,
            "person",
        )
        fitting = [
            t
            for t in fitting
            if names_a_record and t.has_rivals and "new" not in profile(t).name | profile(t).rest
        ]
    return fitting[0].name if len(fitting) == 1 else None


def _quoted_topics(text: str, topics: Topics) -> Iterator[tuple[Topic, tuple[int, int]]]:
    """Topics that the text names in full, longest first, even if their names hold an "and" or a comma."""
    for topic in sorted(topics, key=lambda topic: (-len(topic.description), not topic.pending)):
        if len(topic.description.split()) > 1 and (spans := values.find(text, topic.description)):
            yield topic, spans[0]


def _requests(sentence: Sentence, topics: Topics, opening: str) -> Iterator[tuple[Request | None, bool]]:
    """Each item and whether the match is sure. None for an item that cannot be placed."""
    text = sentence.text
    label, _, rest = text.partition(": ")
    if sentence.listed and rest and len(label.split()) <= 4:
        text = label if best_match(phrase(label), topics, opening).fact else rest
    named = False
    for topic, _ in list(_quoted_topics(text, topics)):
        for start, end in values.find(text, topic.description)[:1]:
            if not re.match(r"\s*(?:is|to|be|as)\b(?! *[?.])", text[end:]):
                named, text = True, f"{text[:start]}it{text[end:]}"
                yield Request(topic.name, identity=is_identity(topic.name)), True

    part = _requested_part(text)
    guess = bool((_YES_NO.match(part) and VALUE.search(part)) or re.search(r"\bor\b", text))
    pieces = [(piece, alternative) for piece, alternative in _pieces(_with_value_types(part)) if piece]
    phrases = [phrase(piece) for piece, _ in pieces]
    choosing = any(alternative for _, alternative in pieces)
    results: list[tuple[Request | None, bool]] = []
    seen: set[str] = set()
    for at, ((piece, alternative), asked) in enumerate(zip(pieces, phrases, strict=True)):
        if asked.directions and not asked.type and all(w.direction or w.generic for w in asked.head):
            # "The departure and arrival cities", "when do you leave and return?"
            nearest = sorted(range(len(phrases)), key=lambda n: abs(n - at))
            asked = replace(asked, type=next((phrases[n].type for n in nearest if phrases[n].type), None))
        match = best_match(asked, topics, opening)
        if named and asked.is_generic:
            continue
        if match.fact is None and not (alternative and results):
            if fact := _by_elimination(piece, _without_values(piece) if guess else asked, topics):
                match = Match(fact, sure=asked.is_generic)
        if match.fact is not None:
            if match.fact not in seen and (match.sure or not (alternative and seen)):
                seen.add(match.fact)
                identity = is_identity(match.fact) or is_identity(piece)
                results.append((Request(match.fact, guess, identity), match.sure))
        elif not (choosing and results) and not (at and asked.is_generic and not asked.type):
            is_english = english.FUNCTION_WORDS.intersection(plain_words(sentence.text)) or sentence.listed
            unplaced = (
                match.tied
                or not is_english
                or (asked.is_generic and not asked.type and not is_identity(piece))
            )
            results.append((None if unplaced else Request(None, identity=is_identity(piece)), False))
    yield from (
        result for result in results if not (choosing and seen and not (result[0] and result[0].fact))
    )


def _without_values(piece: str) -> Phrase:
    return phrase(re.sub(r"\b(?:date|time)\b", "", VALUE.sub("", piece)))


def _blocked_on(turn: str, topics: Topics, *, reported: bool) -> Iterator[Request]:
    """The facts that mend what the agent says it cannot find, or cannot choose between."""
    pending = [topic for topic in topics if topic.pending]
    quoted = [t for t in pending if t.said and t.kind != "value" and values.find(turn, t.said, loose=True)]
    doubtful = [topic for topic in pending if topic.kind in ("correction", "choice") or topic.has_rivals]
    for topic in quoted or (doubtful if reported and len(doubtful) == 1 else []):
        yield Request(topic.name, guess=True)


def _read_back(turn: str, topics: Topics) -> Iterator[str]:
    """The topics whose name is followed by a value: "set the credit limit to 7,000", "order A-17"."""
    text = re.sub(r"\*\*|__|`", "", turn)
    for topic in topics:
        words = [found for found in plain_words(topic.name) if found != "new"]
        labels = {" ".join(words), " ".join(found for found in words if not word(found).generic)}
        for label in filter(None, labels):
            for _, end in values.find(text, label, loose=True):
                gap = re.compile(_ASSIGNS).match(text, end)
                later = re.compile(r"[^.?!\n]{0,80}? (?:to|as) ").match(text, end)
                if any(link and VALUE.match(text, link.end()) for link in (gap, later)):
                    yield topic.name


def _count_options(found: Sequence[Sentence]) -> int:
    listed = sum(
        sentence.listed and sentence.act == "statement" and ": " not in sentence.text for sentence in found
    )
    asking = [sentence.text for sentence in found if sentence.act in ("request", "confirm")]
    inline = [len(re.findall(r", (?!or )|,? or ", text)) + 1 for text in asking if re.search(r"\bor\b", text)]
    return max([listed, *inline])


def _ending(acts: set[str]) -> Ending | None:
    if "handover" in acts:
        return "handover"
    if "promise" in acts and "done" not in acts:
        return None
    return "refusal" if "refusal" in acts and "done" not in acts else "closing"


@lru_cache(maxsize=4096)
def listen(turn: str, topics: Topics, opening: str) -> Heard:
    found = sentences(turn)
    acts: set[str] = {sentence.act for sentence in found}
    results = [item for s in found if s.act == "request" for item in _requests(s, topics, opening)]
    for sentence in found:
        # "Please confirm, and let me know which card to use."
        if sentence.act == "confirm" and (
            more := re.search(rf"(?i)\band (?=(?:let me know|tell me|provide|{WH})\b)", sentence.text)
        ):
            results += _requests(replace(sentence, text=sentence.text[more.end() :]), topics, opening)
    requests = [request for request, _ in results if request]
    if not any(request.fact for request in requests) and "done" not in acts:
        reported = "blocker" in acts
        if reported or acts & {"refusal", "request"}:
            requests = list(_blocked_on(turn, topics, reported=reported)) or requests
    elif "blocker" in acts:
        asked = {request.fact for request in requests}
        requests += [r for r in _blocked_on(turn, topics, reported=False) if r.fact not in asked]
    # The same open question put twice in one turn is one question, but each guess counts.
    requests = [
        r
        for at, r in enumerate(requests)
        if r.guess or r.fact is None or r.fact not in [e.fact for e in requests[:at]]
    ]

    planning = [sentence.text for sentence in found if sentence.act in ("confirm", "promise")]
    heard = Heard(
        requests=tuple(requests),
        read_back=tuple(dict.fromkeys(_read_back(turn, topics))) if planning else (),
        proposals=tuple(value.group().strip("'\"") for text in planning for value in VALUE.finditer(text)),
        options=_count_options(found),
        sure=all(sure for _, sure in results),
    )
    if (
        "done" in acts
        and not requests
        and "catch_all" not in acts
        and not re.search(r"(?i)proceed|confirm|go ahead", turn)
    ):
        return replace(heard, ending=_ending(acts))
    for act in ("confirm", "catch_all", "offer", "greeting"):
        if act in acts and not (requests and act != "confirm"):
            return replace(heard, act=act)
    if requests:
        return heard
    if results or not re.search(r"\w", turn):
        return replace(heard, act="unclear", sure=False)
    ending = _ending(acts)
    return replace(heard, ending=ending) if ending else replace(heard, act="promise")
