"""The rule-based listener: what an agent's turn asks for. It never sees a fact's value."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from driftsim.core import english, values
from driftsim.simulator.matching import Match, Phrase, best_match, phrase, profile
from driftsim.simulator.sentences import ASKING, AUXILIARY, VALUE, WH, Sentence, sentences
from driftsim.simulator.turns import Act, Ending, Heard, Request, Topic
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
_QUESTION_AFTER_LEAD_IN = re.compile(rf"(?i)(?:[,:;–—]| -) ?(?=(?:\w+ )?{WH}\b|{AUXILIARY} (?:you|i|it|this|that)\b)")
_WHAT_TO_DO = re.compile(
    r"(?i)\b(?:what|how) (?:would you like|do you want|should i|shall i)(?: me)?(?: to)? (?:do|proceed)\b"
)
_NEXT_TO_ITS_LABEL = re.compile(r"\s*[:=]\s*| (?:is |of |will be |should be )?")
_LATER_IN_THE_CLAUSE = re.compile(r"(?: (?:of|for|on|from) [^.?!\n]{0,80}?)? (?:to|as|by) ")
_ASSIGNING = re.compile(r"(?i)(?:\b(?:to|as|by|be|is|it|mean|or)|[=,]) ?$")
_MEANS_MANY = re.compile(r"(?i)\b(?:all|every|each|where|whose|(?:the|my|our) (?:\w+ )?\w+[^s\W]s)\b")
_ASKS_MORE = re.compile(rf"(?i)\band (?=(?:let me know|tell me|provide|{WH})\b)")
_GO_AHEAD = re.compile(r"(?i)proceed|confirm|go ahead")
_LACKING = re.compile(r"(?i)\b(?:find|locate|identify|without|have|know|missing) (.+)")
_WIDENS = re.compile(r"(?i)\b(?:all|every|each)\b(?! (?:correct|right|good|set|of (?:this|that|the above)))")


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
    if asking and not re.match(r"(?i)(?:\w+ )?(?:what|which|who|where|how)\b", text):
        rest = text[asking.end() :]
        text = rest if re.search(r"\w", rest) else text
    elif not _STARTS_A_QUESTION.match(text) and (question := _QUESTION_AFTER_LEAD_IN.search(text)):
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
        fitting = [topic for topic in fitting if ("new" in profile(topic).name | profile(topic).rest) != picking]
    about_the_change = all(w.generic or w.meaning in ("new", "chang", "delet") for w in (*asked.head, *asked.tail))
    if about_the_change and asked.type not in (None, "id", "amount", "count"):
        fitting = [topic for topic in fitting if profile(topic).type in (None, asked.type)]
    elif not about_the_change:
        # The agent may have its own noun for the record: "which athlete?", where the table says "name".
        names_a_record = re.match(r"(?i)(?:for )?(?:which|whose|who)\b", text) and asked.type in (
            None,
            "person",
        )
        fitting = [
            t for t in fitting if names_a_record and t.has_rivals and "new" not in profile(t).name | profile(t).rest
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
            fact = _by_elimination(piece, _without_values(piece) if guess else asked, topics)
            match = Match(fact, sure=asked.is_generic) if fact else match
        if match.fact is not None:
            if match.fact not in seen and (match.sure or not (alternative and seen)):
                seen.add(match.fact)
                identity = is_identity(match.fact) or is_identity(piece)
                results.append((Request(match.fact, guess, identity), match.sure))
        elif not (choosing and results) and not (at and asked.is_generic and not asked.type):
            is_english = english.FUNCTION_WORDS.intersection(plain_words(sentence.text)) or sentence.listed
            unplaced = match.tied or not is_english or (asked.is_generic and not asked.type and not is_identity(piece))
            results.append(
                (
                    None
                    if unplaced
                    else Request(None, guess and _without_values(piece).is_generic, is_identity(piece)),
                    False,
                )
            )
    yield from (result for result in results if not (choosing and seen and not (result[0] and result[0].fact)))


def _without_values(piece: str) -> Phrase:
    return phrase(re.sub(r"\b(?:date|time)\b", "", VALUE.sub("", piece)))


def _blocked_on(found: Sequence[Sentence], topics: Topics, opening: str) -> Iterator[Request]:
    """The facts that mend what the agent says it cannot find, lacks, or cannot choose between."""
    pending = [topic for topic in topics if topic.pending]
    trouble = [sentence.text for sentence in found if sentence.act in ("blocker", "refusal")]
    words = " ".join([*trouble, *(sentence.text for sentence in found if sentence.act == "request")])
    names = [t.name for t in pending if t.said and t.kind != "value" and values.find(words, t.said, loose=True)]
    if not names:
        lacking = filter(None, map(_LACKING.search, trouble))
        matches = {best_match(phrase(lack[1]), topics, opening).fact for lack in lacking}
        names = [topic.name for topic in pending if topic.name in matches]
    if not names and any(sentence.act == "blocker" for sentence in found):
        doubtful = [t.name for t in pending if t.kind in ("correction", "choice") or t.has_rivals]
        names = doubtful if len(doubtful) == 1 else []
    return (Request(name, guess=True) for name in names)


def _read_back(turn: str, topics: Topics) -> Iterator[tuple[str, str]]:
    """Each topic whose name is followed by a value, and that value: "set the credit limit to 7,000"."""
    text = re.sub(r"\*\*|__|`", "", turn)
    for topic in topics:
        words = [found for found in plain_words(topic.name) if found != "new"]
        telling = [found for found in words if not word(found).generic]
        labels = (words, telling, [found for found in telling if not word(found).type])
        for label in dict.fromkeys(" ".join(label) for label in labels if label):
            for _, end in values.find(text, label, loose=True):
                link = _NEXT_TO_ITS_LABEL.match(text, end)
                # "The order for X to Y" says nothing of the order's number.
                later = _LATER_IN_THE_CLAUSE.match(text, end) if telling == words else None
                for gap in filter(None, (later, link)):
                    if value := VALUE.match(text, gap.end()):
                        yield topic.name, value.group().strip("'\"")


def _proposals(found: Sequence[Sentence]) -> Iterator[str]:
    """The values in what the agent plans or asks. A bare number may be a count or an id, and is left out."""
    for sentence in found:
        if sentence.listed and sentence.act == "statement" and ": " not in sentence.text:
            yield sentence.text
        elif sentence.act in ("confirm", "promise", "offer", "request"):
            for value in VALUE.finditer(sentence.text):
                if not value.group().isdigit() or _ASSIGNING.search(sentence.text, 0, value.start()):
                    yield value.group().strip("'\"")


def _count_options(found: Sequence[Sentence]) -> int:
    listed = sum(sentence.listed and sentence.act == "statement" and ": " not in sentence.text for sentence in found)
    asking = [sentence.text for sentence in found if sentence.act in ("request", "confirm")]
    inline = [len(re.findall(r", (?!or )|,? or ", text)) + 1 for text in asking if re.search(r"\bor\b", text)]
    return max([listed, *inline])


def _ending(acts: set[str]) -> Ending | None:
    if "handover" in acts:
        return "handover"
    if acts & {"promise", "looking"} and "done" not in acts:
        return None
    return "refusal" if "refusal" in acts and "done" not in acts else "closing"


def _items(found: Sequence[Sentence], topics: Topics, opening: str) -> Iterator[tuple[Request | None, bool]]:
    for sentence in found:
        if sentence.act == "request":
            yield from _requests(sentence, topics, opening)
        elif sentence.act == "confirm" and (more := _ASKS_MORE.search(sentence.text)):
            yield from _requests(replace(sentence, text=sentence.text[more.end() :]), topics, opening)


def _act(found: Sequence[Sentence], opening: str, *, has_requests: bool) -> Act | None:
    acts = {sentence.act for sentence in found}
    if "confirm" in acts:
        plan = " ".join(sentence.text for sentence in found if sentence.act in ("confirm", "promise"))
        return "offer" if _WIDENS.search(plan) and not _MEANS_MANY.search(opening) else "confirm"
    others: tuple[Act, ...] = () if has_requests else ("catch_all", "open_question", "offer", "greeting")
    return next((act for act in others if act in acts), None)


@lru_cache(maxsize=4096)
def listen(turn: str, topics: Topics, opening: str) -> Heard:
    found = sentences(turn)
    acts: set[str] = {sentence.act for sentence in found}
    items = list(_items(found, topics, opening))
    requests = [request for request, _ in items if request]
    if "done" not in acts and not any(request.fact for request in requests):
        requests = list(_blocked_on(found, topics, opening)) or requests
    # The same open question put twice in one turn is one question, but each guess counts.
    repeats = {
        at for at, r in enumerate(requests) if r.fact and not r.guess and r.fact in {e.fact for e in requests[:at]}
    }
    read_back = list(_read_back(turn, topics)) if acts & {"confirm", "promise"} else []
    heard = Heard(
        requests=tuple(request for at, request in enumerate(requests) if at not in repeats),
        act=_act(found, opening, has_requests=bool(requests)),
        read_back=tuple(name for name, _ in read_back),
        proposals=(*_proposals(found), *(value for _, value in read_back)),
        options=_count_options(found),
        sure=all(sure for _, sure in items),
    )
    # After "it's done", an offer of more is part of the goodbye.
    afterthought = heard.act in ("confirm", "offer") and "done" in acts and not _GO_AHEAD.search(turn)
    if requests or (heard.act and not afterthought):
        return heard
    if items or not re.search(r"\w", turn):
        return replace(heard, act="unclear", sure=False)
    if "blocker" in acts and acts.isdisjoint({"done", "handover"}) and any(topic.pending for topic in topics):
        return replace(heard, act="stuck", sure=False)
    ending = _ending(acts)
    return replace(heard, act=None if ending else "promise" if "promise" in acts else "looking", ending=ending)
